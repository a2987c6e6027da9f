"""The encoder and the head together, and their files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from pydantic import TypeAdapter
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from keste.extraction.document import Document, Sentence
from keste.extraction.linker.config import LinkerConfig
from keste.extraction.linker.encoder import WindowEncoder
from keste.extraction.linker.head import Head, WordStates
from keste.extraction.linker.reading import Reading, read
from keste.extraction.pretrained import loading, save_adapter

_CONFIG = TypeAdapter(LinkerConfig)


class LinkerNetwork(nn.Module):
    def __init__(self, config: LinkerConfig) -> None:
        super().__init__()
        self.config = config
        with loading(config.base_model):
            self.tokenizer = AutoTokenizer.from_pretrained(config.base_model, revision=config.base_revision)
            self._base: PreTrainedModel = AutoModel.from_pretrained(
                config.base_model,
                revision=config.base_revision,
                num_hidden_layers=config.layers,
                add_pooling_layer=False,
                attn_implementation="sdpa",
                attention_probs_dropout_prob=0.0,  # Dropout here would rule out the fused attention kernel.
            )
        self.encoder = WindowEncoder(self._base, config.frozen_layers)
        self.head = Head(self._base.config.hidden_size, config)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """A trained linker, ready to predict, with its adapter merged into the encoder's weights."""
        network, adapted = cls.load_adapted(folder)
        adapted.merge_and_unload()
        return network

    @classmethod
    def load_adapted(cls, folder: Path, *, is_trainable: bool = False) -> tuple[Self, PeftModel]:
        network = cls(_CONFIG.validate_json((folder / "linker.json").read_bytes()))
        adapted = PeftModel.from_pretrained(network._base, folder, is_trainable=is_trainable, torch_device="cpu")
        network.head.load_state_dict(load_file(folder / "head.safetensors"))
        return network.eval(), adapted

    def add_adapter(self) -> PeftModel:
        """Put a new LoRA adapter on every projection above the frozen layers, and freeze the rest of the encoder."""
        lora = LoraConfig(
            r=self.config.lora_rank,
            lora_alpha=2 * self.config.lora_rank,
            target_modules=["query", "key", "value", "dense"],
            layers_to_transform=list(range(self.config.frozen_layers, self.config.layers)),
        )
        adapted = get_peft_model(self._base, lora, revision=self.config.base_revision)
        assert isinstance(adapted, PeftModel)
        return adapted

    def save(self, adapted: PeftModel, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: w.half() for name, w in self.head.state_dict().items()}, folder / "head.safetensors")
        (folder / "linker.json").write_bytes(_CONFIG.dump_json(self.config, indent=2) + b"\n")
        save_adapter(adapted, folder)

    def read(self, document: Document, sentences: Sequence[Sentence]) -> Reading:
        return read(document, sentences, self.tokenizer, self.config)

    def forward(self, readings: Sequence[Reading]) -> list[WordStates]:
        """One encoder pass for all the readings, which serves both linking and name tagging."""
        states = iter(self.encoder([window for reading in readings for window in reading.windows]))
        return [
            self.head.read_words(reading, torch.cat([next(states) for _ in reading.windows])) for reading in readings
        ]
