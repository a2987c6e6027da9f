"""A pretrained encoder with a LoRA adapter and a head of Keste's own, and their files."""

from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from peft import LoraConfig, PeftModel, get_peft_model
from pydantic import TypeAdapter
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, PreTrainedModel
from transformers.utils.hub import cached_file

from keste.extraction.encoder import WindowEncoder
from keste.extraction.int8 import CALIBRATION, to_int8
from keste.extraction.pretrained import loading, save_adapter

_OWN_LAYERS = "encoder.safetensors"


class Shape(Protocol):
    @property
    def base_model(self) -> str: ...
    @property
    def base_revision(self) -> str: ...
    @property
    def layers(self) -> int: ...
    @property
    def frozen_layers(self) -> int: ...
    @property
    def lora_rank(self) -> int: ...


_Config = TypeVar("_Config", bound=Shape)


class AdaptedNetwork(nn.Module, Generic[_Config]):
    """A subclass adds the `head`, and names the file and the type of its configuration."""

    CONFIG: ClassVar[tuple[str, Any]]
    head: nn.Module
    has_own_layers = False

    def __init__(self, config: _Config) -> None:
        super().__init__()
        self.config = config
        with loading(config.base_model):
            # AutoTokenizer would take two seconds more to read the same file.
            path = cached_file(config.base_model, "tokenizer.json", revision=config.base_revision)
            self.tokenizer = Tokenizer.from_file(str(path))
            self._base: PreTrainedModel = AutoModel.from_pretrained(
                config.base_model,
                revision=config.base_revision,
                num_hidden_layers=config.layers,
                add_pooling_layer=False,
                attn_implementation="sdpa",
                attention_probs_dropout_prob=0.0,  # Dropout here would rule out the fused attention kernel.
            )
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.size: int = self._base.config.hidden_size
        self.encoder = WindowEncoder(self._base, self.tokenizer.encode("").ids, config.frozen_layers)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Ready to predict, with its adapter merged into the encoder's weights."""
        network, adapted = cls.load_adapted(folder)
        adapted.merge_and_unload()
        return network

    @classmethod
    def load_adapted(cls, folder: Path, *, is_trainable: bool = False) -> tuple[Self, PeftModel]:
        name, kind = cls.CONFIG
        network = cls(TypeAdapter(kind).validate_json((folder / name).read_bytes()))
        network.has_own_layers = (folder / _OWN_LAYERS).exists()
        if network.has_own_layers:
            network._base.load_state_dict(load_file(folder / _OWN_LAYERS), strict=False)
        adapted = PeftModel.from_pretrained(network._base, folder, is_trainable=is_trainable, torch_device="cpu")
        network.head.load_state_dict(load_file(folder / "head.safetensors"))
        return network.eval(), adapted

    def upper_layers(self) -> dict[str, nn.Parameter]:
        """The pretrained weights above the frozen layers."""
        upper = tuple(f"encoder.layer.{at}." for at in range(self.config.frozen_layers, self.config.layers))
        named = self._base.named_parameters()
        return {
            name.replace(".base_layer", ""): w for name, w in named if name.startswith(upper) and "lora_" not in name
        }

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

    def quantise(self, *, for_training: bool = False) -> None:
        tokens = tuple(self.tokenizer.encode(" ".join(CALIBRATION), add_special_tokens=False).ids)
        encoder = self.encoder.eval()
        to_int8(encoder.backbone.get_submodule("encoder"), lambda: encoder([tokens]), for_training=for_training)

    def save(self, adapted: PeftModel, folder: Path) -> None:
        name, kind = self.CONFIG
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: w.half() for name, w in self.head.state_dict().items()}, folder / "head.safetensors")
        (folder / name).write_bytes(TypeAdapter(kind).dump_json(self.config, indent=2) + b"\n")
        save_adapter(adapted, folder)

    def save_upper_layers(self, folder: Path) -> None:
        """For a network that has trained them too. They are far larger than its adapter."""
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: weights.detach() for name, weights in self.upper_layers().items()}, folder / _OWN_LAYERS)
