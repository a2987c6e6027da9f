"""Sentence boundaries and dictionary forms against the Kazakh treebank of Universal Dependencies."""

from itertools import accumulate

from benchmarks import shared_file
from keste.kazakh.cleaning import clean
from keste.kazakh.forms import dictionary_form, stem
from keste.kazakh.sentences import split_sentences

lines = [
    line
    for part in ("train", "test")
    for line in shared_file(f"ud-kazakh/kk_ktb-ud-{part}.conllu").read_text("utf-8").splitlines()
]
sentences = [clean(line.removeprefix("# text = ")).text for line in lines if line.startswith("# text = ")]
wanted = {end - 1 for end in accumulate(len(sentence) + 1 for sentence in sentences)}
found = {end for _, end in split_sentences(" ".join(sentences))}
print(f"sentence ends: F1 {2 * len(wanted & found) / (len(wanted) + len(found)):.3f} of {len(wanted)}")

tokens = [line.split("\t") for line in lines if line.partition("\t")[0].isdigit()]
nouns = [(form, lemma, features) for _, form, lemma, tag, _, features, *_ in tokens if tag in ("NOUN", "PROPN")]
same = sum(stem(form) == stem(lemma) for form, lemma, _ in nouns)
print(f"nouns with their lemma's stem: {same / len(nouns):.3f} of {len(nouns)}")
# A dictionary form keeps a plural and a possessive ending, which a lemma does not.
plain = [(form, lemma) for form, lemma, features in nouns if "Plur" not in features and "psor" not in features]
right = sum(dictionary_form(form).lower() == lemma.lower() for form, lemma in plain)
print(f"singular, unpossessed nouns whose dictionary form is their lemma: {right / len(plain):.3f} of {len(plain)}")
