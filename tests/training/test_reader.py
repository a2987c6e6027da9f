"""Each of the paper's methods, on a tiny encoder."""

import random

import pytest
import torch
from safetensors.torch import load_file

from keste.ask.reader.config import ReaderConfig
from keste.ask.reader.network import ReaderNetwork
from keste.ask.reader.reader import EncoderReader
from keste.evaluation.answers import score_answer
from keste.extraction.tables.sheet import Sheet
from keste.training import reader
from keste.training.loop import Phase, Watch, fit
from keste.training.presets import Schedule
from keste.training.reader_loss import ReaderLoss, adversarial_loss, contrastive_loss
from keste.training.reader_pretraining import MaskedLoss, sql_questions, table_window
from keste.training.written_questions import training_questions
from tests.builders import SCHOOLS

QUESTIONS, QUIET = training_questions(36), Watch(lambda _: None)


@pytest.fixture(scope="module")
def config(tiny_encoder):
    return ReaderConfig(tiny_encoder, "main", layers=2, frozen_layers=1, heads=2, width=32)


@pytest.fixture(scope="module")
def network(config):
    (made := ReaderNetwork(config)).add_adapter()
    return made


def scored(network):
    examples = list(reader._examples(network, QUESTIONS))
    return [(each, network([each.view])[0][0]) for each in examples]


def test_a_reader_learns_its_questions_and_loads_again(config, tmp_path):
    recipe = reader.ReaderRecipe(config, Schedule(6e-3, 2, epochs=60), Schedule(3e-3, 2, epochs=15), methods=())
    reader.train_reader(QUESTIONS, tmp_path, recipe, QUIET)
    answers = EncoderReader(tmp_path).answer([(each.question, Sheet(each.table)) for each in QUESTIONS])
    assert sum(score_answer(*pair)["em"] for pair in zip(QUESTIONS, answers, strict=True)) >= 0.8 * len(QUESTIONS)


def test_masked_words_of_a_table_are_learned(network):
    phase = Phase("masked", [table_window(network, Sheet(SCHOOLS))] * 160, Schedule(2e-2, 4))
    (_, first), *_, (_, last) = fit(MaskedLoss(network), phase, QUIET).training
    assert last < first - 0.15


def test_each_synthetic_query_selects_its_cell():
    queries = {each.question: each.answer for each in sql_questions(Sheet(SCHOOLS), random.Random(0), 999)}
    assert queries["select Құны where Өңір = Ақтөбе облысы"] == "900 млн теңге"
    assert queries["select Өңір order by Құны asc limit 1"] == "Ақтөбе облысы"
    assert not [query for query in queries if "Нұр Құрылыс" in query]


@pytest.mark.parametrize(("method", "is_changed"), [("sql", True), ("adapter_only", False)])
def test_only_full_pre_training_changes_the_encoders_own_weights(config, network, tmp_path, method, is_changed):
    once = Schedule(1e-3, 1)  # The first step of a warm-up changes nothing.
    reader.train_reader(QUESTIONS, tmp_path, reader.ReaderRecipe(config, once, once, (method,)), QUIET)
    trained, untouched = ReaderNetwork.load_adapted(tmp_path)[0].upper_layers(), network.upper_layers()
    assert any(not torch.equal(trained[name], untouched[name]) for name in trained) is is_changed
    assert any(w.any() for name, w in load_file(tmp_path / "adapter_model.safetensors").items() if "lora_B" in name)


@torch.no_grad()
def test_the_contrastive_loss_is_low_only_where_translations_agree(network):
    ((asked, scores), *_) = scored(network.eval())
    before = contrastive_loss([(asked, scores)])
    groups = sorted({each.group for each in asked.questions})
    scores.states.data[:] = torch.eye(32)[[groups.index(each.group) for each in asked.questions]][:, None, None]
    assert contrastive_loss([(asked, scores)]) == pytest.approx(0.693, abs=0.01)  # Each has two equal translations.
    assert before > 0.75


def test_bm25_finds_the_nearest_question_on_another_table():
    texts = ["how many schools", "how many schools were built", "how many roads", "schools of Oral"]
    assert reader.nearest_others(texts, [0, 0, 1, 2], ["schools built"]) == [3]


def test_the_discriminator_and_the_encoder_pull_against_each_other(network):
    discriminator, own = ReaderLoss(network, ["adversarial"]).discriminator, scored(network.eval())
    states = [scores.questions for _, scores in own]
    loss = adversarial_loss(discriminator, own)
    slopes = torch.autograd.grad(loss, [*states, *discriminator.parameters()])

    def doubt(step):
        guessed = discriminator(torch.cat([s - step * slope for s, slope in zip(states, slopes, strict=False)]))
        return float(guessed.detach().log_softmax(-1).mean())

    assert doubt(100) > doubt(0)
    assert all(slope.any() for slope in slopes[len(states) :])
