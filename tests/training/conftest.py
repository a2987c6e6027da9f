import pytest
import torch
from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaModel

from keste.extraction.linker.config import LinkerConfig


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small random one, with the real tokenizer."""
    folder, real = tmp_path_factory.mktemp("encoder"), LinkerConfig()
    tokenizer = AutoTokenizer.from_pretrained(real.base_model, revision=real.base_revision)
    tokenizer.save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    XLMRobertaModel(XLMRobertaConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(folder)
    return str(folder)
