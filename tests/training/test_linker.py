import pytest
import torch

from keste.errors import InputError
from keste.extraction.document import Document
from keste.extraction.linker.config import BUNDLED, LinkerConfig
from keste.extraction.linker.linker import Linker
from keste.extraction.linker.network import LinkerNetwork
from keste.formats.labels import read_labelled
from keste.training import WRITTEN_ARTICLES
from keste.training.iob import read_iob
from keste.training.linker import LinkerRecipe, retrain_linker, train_linker
from keste.training.loop import Watch
from keste.training.presets import Schedule
from keste.types.article import LabelledArticle
from tests.builders import ROAD, document, fact

IOB = "Ол O\n« O\nСамал B-ORGANISATION\nАгро I-ORGANISATION\n» O\nүшін O\nТаразға B-GPE\nкеше B-DATE\nкелді O\n. O\n"


@pytest.fixture(scope="module")
def tiny(tiny_encoder):
    return LinkerConfig(tiny_encoder, "main", layers=2, frozen_layers=1, width=64, figure_width=64)


@pytest.fixture
def names(tmp_path):
    (tmp_path / "names.iob2").write_text(IOB, encoding="utf-8")
    return read_iob(tmp_path / "names.iob2")


def test_names_are_read_with_their_spans(names):
    assert names[0].text == "Ол «Самал Агро» үшін Таразға кеше келді.\n"
    assert [(name.text, name.kind) for name in names[0].entities] == [
        ("Самал Агро", "organisation"),
        ("Таразға", "place"),
    ]


def test_a_linker_learns_its_labels_and_loads_again(tiny, names, tmp_path):
    (article,) = read_labelled(WRITTEN_ARTICLES)[:1]
    recipe = LinkerRecipe(tiny, Schedule(6e-3, 1, epochs=30), Schedule(6e-3, 1, epochs=60))
    losses = [loss for _, loss in train_linker([article], names, tmp_path, recipe, Watch()).training]
    (linked,) = Linker(tmp_path).link([Document(article)])
    assert losses[-1] < losses[0] / 5
    assert len({link.event for link in linked.links} & {fact.event for fact in article.facts}) >= 6


def test_the_split_encoder_agrees_with_transformers_own_forward_pass(tiny):
    network = LinkerNetwork(tiny).eval()
    windows = [tuple(range(10, 40)), tuple(range(50, 78))]
    for window, states in zip(windows, network.encoder(windows), strict=True):
        whole = network.encoder.backbone(torch.tensor([[0, *window, 2]])).last_hidden_state[0, 1:-1]
        torch.testing.assert_close(states, whole)


def test_nothing_to_learn_is_an_error(tiny, tmp_path):
    with pytest.raises(InputError, match="nothing to learn"):
        train_linker([], [], tmp_path, LinkerRecipe(tiny), Watch())


def test_a_linker_learns_a_correction_and_rehearsal_keeps_the_rest(tmp_path):
    written, doc = read_labelled(WRITTEN_ARTICLES[-2:-1])[-6:], document(ROAD)
    corrected = LabelledArticle(ROAD, facts=(fact(doc, 0, "Биыл", status="conditional", sector="sport"),))

    def answers(folder, rehearsed):
        if rehearsed is not None:
            retrain_linker(
                BUNDLED, [corrected] * (1 if rehearsed else 6), rehearsed, folder, Schedule(2e-3, 4, epochs=4), Watch()
            )
        own, *others = Linker(folder).link([doc, *map(Document, written)])
        return own.links[0], [link for linked in others for link in linked.links]

    _, before = answers(BUNDLED, None)
    (learned, rehearsed), (_, forgetful) = answers(tmp_path / "a", written), answers(tmp_path / "b", [])
    assert (learned.status, learned.sector) == ("conditional", "sport")
    assert len({*before} & {*rehearsed}) > len({*before} & {*forgetful})
