"""Load a language model, and turn chats into its tokens. Training and inference both come here."""

import warnings
from typing import Any

import torch
from peft import PeftModel
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
)

from keste.errors import ModelError
from keste.extraction.generative.backends import Request
from keste.extraction.generative.setup import Generator
from keste.extraction.pretrained import best_device, best_dtype, free_memory, loading

_LINE_BREAK = " @@ "  # The vocabularies of T5 and mT5 have none.


class ChatTokens:
    def __init__(self, generator: Generator, config: PreTrainedConfig) -> None:
        with loading(generator.base_model):
            self.tokenizer: Any = AutoTokenizer.from_pretrained(generator.base_model, revision=generator.revision)
        self._is_sequence_to_sequence = config.is_encoder_decoder
        self.end: int = self.tokenizer.eos_token_id

    def prompt(self, request: Request) -> list[int]:
        if self.tokenizer.chat_template and not self._is_sequence_to_sequence:
            # Qwen thinks unless it is told not to, and then loops on extraction.
            options = {"add_generation_prompt": True, "enable_thinking": False, "return_dict": False}
            return list(self.tokenizer.apply_chat_template(request.chat, **options))
        return list(self.tokenizer.encode("".join(f"{text}\n\n" for _, text in request.messages), verbose=False))

    def answer(self, text: str) -> list[int]:
        text = text.replace("\n", _LINE_BREAK) if self._is_sequence_to_sequence else text
        return [*self.tokenizer.encode(text, add_special_tokens=False, verbose=False), self.end]

    def text(self, tokens: list[int]) -> str:
        text = str(self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))
        return text.replace(_LINE_BREAK.strip(), "\n") if self._is_sequence_to_sequence else text


def load_config(generator: Generator) -> PreTrainedConfig:
    """One small file, which tells how large the download would be."""
    with loading(generator.base_model):
        config: PreTrainedConfig = AutoConfig.from_pretrained(generator.base_model, revision=generator.revision)
    return config


def empty_model(config: PreTrainedConfig) -> PreTrainedModel:
    """The model's shape, with no memory behind it."""
    shape = config if config.is_encoder_decoder else config.get_text_config()
    with torch.device("meta"):
        model: PreTrainedModel = _kind(config).from_config(shape)
    return model


def load_base(generator: Generator, config: PreTrainedConfig) -> PreTrainedModel:
    with loading(generator.base_model):
        model: PreTrainedModel = _kind(config).from_pretrained(
            generator.base_model, revision=generator.revision, dtype=best_dtype()
        )
    return model


def load_for_generation(generator: Generator) -> tuple[PreTrainedModel, ChatTokens]:
    config = load_config(generator)
    needed, free = empty_model(config).num_parameters() * best_dtype().itemsize, free_memory()
    if needed > free:
        raise ModelError(
            f"{generator.base_model} needs {needed / 1e9:.1f} GB, and only {free / 1e9:.1f} are free."
            " Set KESTE_GENERATOR_URL to a server, or KESTE_GENERATOR_MODEL to a smaller model"
        )
    model = load_base(generator, config)
    if generator.adapter:
        adapted = PeftModel.from_pretrained(model, generator.adapter, torch_device="cpu")
        if best_dtype() == torch.float32:  # In bfloat16, merging would round much of the adapter away.
            with warnings.catch_warnings():
                # Flan-T5's configuration calls its two embeddings tied, and they never were.
                warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
                adapted.merge_and_unload()
    return model.to(best_device()).eval(), ChatTokens(generator, config)


def _kind(config: PreTrainedConfig) -> Any:
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
