import re
from dataclasses import replace

import pytest
import torch
from peft.tuners.lora import LoraLayer
from transformers import AutoModelForCausalLM, Qwen3_5TextConfig

from benchmarks.language_models import QWEN_4B
from keste import sample
from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.generative import prompts
from keste.extraction.generative.answers import read_answer
from keste.extraction.generative.backends import Completion
from keste.extraction.generative.backends.loading import empty_model
from keste.extraction.generative.schema import NEWS
from keste.extraction.generative.setup import Generation
from keste.extraction.pipeline import Pipeline
from keste.extraction.recipe import Recipe
from keste.formats.examples import read_examples
from keste.training import generative_loss, hardware, loop, pairs
from keste.training.generative import add_adapter, plan_phase
from keste.training.generative_loss import GenerativeLoss, Tokens
from keste.training.presets import PAPER, Schedule
from tests.language_models import mock_generator


def tokens(*lengths):
    torch.manual_seed(1)
    return [Tokens(torch.randint(3, 999, (prompt,)), torch.randint(3, 999, (answer,))) for prompt, answer in lengths]


@pytest.fixture
def model(tiny_qwen):
    return AutoModelForCausalLM.from_pretrained(tiny_qwen).eval()


def test_every_projection_of_every_layer_has_an_adapter():
    model = empty_model(Qwen3_5TextConfig(**QWEN_4B))
    with torch.device("meta"):
        adapted = add_adapter(model, PAPER[1])
    for layer in model.model.layers:
        mixer = getattr(layer, "linear_attn", None) or layer.self_attn
        projections = [each for part in (mixer, layer.mlp) for name, each in part.named_children() if "proj" in name]
        assert len(projections) >= 7
        assert all(isinstance(each, LoraLayer) for each in projections)
    assert round(adapted.get_nb_trainable_parameters()[0] / 1e6, 1) == 64.9


def test_only_the_answer_carries_loss(model):
    (example,) = tokens((20, 6))
    ids = torch.cat([example.prompt, example.answer])[None]
    masked = torch.cat([torch.full((20,), -100), example.answer])[None]
    torch.testing.assert_close(GenerativeLoss(model).sums([example])[0] / 6, model(ids, labels=masked).loss)


def test_batching_and_chunking_change_no_samples_loss(model, monkeypatch):
    examples, loss = tokens((5, 3), (70, 9), (31, 1)), GenerativeLoss(model)
    alone = torch.cat([loss.sums([example]) for example in examples])
    torch.testing.assert_close(loss.sums(examples), alone, atol=1e-3, rtol=1e-4)
    monkeypatch.setattr(generative_loss, "_MOST_LOGITS", 4 * model.config.vocab_size)
    torch.testing.assert_close(loss.sums(examples), alone, atol=1e-3, rtol=1e-4)


def test_a_step_has_the_same_loss_in_one_pass_or_in_several(tiny_qwen):
    def losses(most_tokens):
        torch.manual_seed(0)
        add_adapter(model := AutoModelForCausalLM.from_pretrained(tiny_qwen), replace(PAPER[1], dropout=0))
        phase = plan_phase(tokens((5, 3), (40, 9), (31, 1), (9, 9)), [], Schedule(1e-2, 4, epochs=3), most_tokens)
        return phase.at_once, [loss for _, loss in loop.fit(GenerativeLoss(model), phase, loop.Watch()).training]

    (one, in_several), (four, at_once) = losses(1), losses(1000)
    assert (one, four, in_several) == (1, 4, pytest.approx(at_once, rel=1e-3))
    assert at_once[-1] < at_once[0]


def test_training_stops_early_and_keeps_the_best_epoch(model):
    add_adapter(model, PAPER[1])
    learned, other = tokens((9, 9), (9, 9))
    phase = plan_phase([learned], [replace(learned, answer=other.answer)], Schedule(3e-2, 1, epochs=30), 1000)
    curves = loop.fit(objective := GenerativeLoss(model), phase, loop.Watch())
    losses = [loss for _, loss in curves.validation]
    assert len(losses) == losses.index(min(losses)) + 3 < 30
    assert objective.eval().loss(phase.validation).item() == pytest.approx(min(losses), rel=1e-4)


def test_the_papers_warm_up_is_capped(tmp_path):
    def warm_up(examples):
        return loop._arguments(loop.Phase("adapter", range(3 * examples), PAPER[0]), tmp_path).warmup_steps

    assert (warm_up(17_500), warm_up(320)) == (200, 6)


def test_the_hardware_is_judged_from_the_configuration_alone(monkeypatch):
    config, lora = Qwen3_5TextConfig(**QWEN_4B), replace(PAPER[1], recomputes=False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    with pytest.raises(InputError, match=r"4\.2 billion parameters, and this worker has no GPU"):
        hardware.check_hardware("Qwen", config, lora, 1)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(hardware, "free_memory", lambda: 40e9)
    hardware.check_hardware("Qwen", config, lora, 1)
    assert [hardware.fit_to_memory(config, lora, longest, 1)[0].recomputes for longest in (1000, 6000)] == [False, True]
    monkeypatch.setattr(hardware, "free_memory", lambda: 8e9)
    with pytest.raises(InputError, match="needs about"):
        hardware.check_hardware("Qwen", config, lora, 1)


@pytest.mark.parametrize("regime", ["static", "dynamic"])
def test_a_model_that_says_what_it_was_taught_gets_its_labels_back(regime, pipeline):
    """So the prompts, the answers, their grammar, the vote and the verifier all agree."""
    examples = read_examples(sample.PATH)[:8]
    taught = {str(pair.request.chat): pair.answer for pair in pairs.make_pairs(examples, NEWS, regime)}
    assert all(re.fullmatch(prompts.grammar(NEWS, regime), answer) for answer in taught.values())
    assert all(not read_answer(Completion(answer), NEWS, regime).fault for answer in taught.values())
    with mock_generator(lambda request: taught[str(request["messages"])]) as (server, _):
        generative = Pipeline(Recipe((regime,), generation=Generation(server=server)))
        generative.engine._themes = pipeline.themes
        results = list(generative.extract(example.article for example in examples))
    found = {(result.id, fact.place.start) for result in results for fact in result.facts}
    labelled = {(e.article.id, Document(e.article).figure_of(f.place).start) for e in examples for f in e.article.facts}
    assert len(found & labelled) >= 0.85 * len(labelled | found)  # The verifier rejects some true rows.
