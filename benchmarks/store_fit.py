"""Fit the weights in `keste.ask.fitting`, on other articles than `store_questions` asks about."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from tqdm import tqdm

from benchmarks.stored import filled_store, reports, store_questions, without_articles_of
from keste.ask.fitting import Signs
from keste.store.facts import FactFilter
from keste.workflows.ask import serving_reader
from keste.workflows.ask_store import facts_for, nearest_facts, signs_for


def choice(question, figure, facts):
    """The signs of the nearest facts and which are right, with no fact as a last choice."""
    near = nearest_facts(reader, question, facts)
    right = [reports(fact, figure) for _, fact in near]
    signs = [(*each, 0) for each in signs_for(question, near)] + [(0,) * len(Signs._fields) + (1,)]
    return np.array(signs, dtype=float), np.array([*right, not any(right)])


def loss(weights):
    return np.mean([logsumexp(signs @ weights) - logsumexp(signs[right] @ weights) for signs, right in choices])


with filled_store() as store:
    reader, choices = serving_reader(store), []
    for at, (question, _, figure) in enumerate(tqdm(store_questions("store-fit"), disable=None)):
        facts = facts_for(store, question, FactFilter())
        choices.append(choice(question, figure, facts))
        if at % 2:  # One in three then has no answer.
            choices.append(choice(question, figure, without_articles_of(figure, facts)))
*weights, no_fact = minimize(loss, np.zeros(len(Signs._fields) + 1)).x.round(2).tolist()
print(Signs(*weights), no_fact)
