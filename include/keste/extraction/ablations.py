"""Settings that each take one part out of the pipeline, to measure what it is worth."""

from typing import Literal

Ablation = Literal[
    "no_clustering", "no_ner", "plain_sentences", "no_normalisation", "literal_filters", "no_reasoning", "no_vote"
]

ABLATIONS: dict[Ablation, str] = {
    "no_clustering": "No clustering: all of an article's facts are one theme",
    "no_ner": "No NER: the linker is not told which words are names",
    "plain_sentences": "Plain sentence splitting: at any stop followed by a space",
    "no_normalisation": "No normalisation: the text is not cleaned",
    "literal_filters": "The paper's literal filters: chunks of 3 to 15 sentences, and anchors with a name",
    "no_reasoning": "No reasoning prompt: the model is asked for the tables at once",
    "no_vote": "No vote: one answer, at temperature 0",
}
# These take out a part that only one engine has.
ENGINE_OF_ABLATION: dict[Ablation, str] = {
    "no_ner": "extractive",
    "no_reasoning": "generative",
    "no_vote": "generative",
}
