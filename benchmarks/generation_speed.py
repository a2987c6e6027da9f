"""Keste's five samples a cluster beside five calls of `generate`, one after another, for the same number of tokens.

The prompts are random, so the samples part at once. A trained model's agree for longer, and cost Keste less.
"""

from types import SimpleNamespace

from benchmarks.language_models import ON_GPU, load_model, random_tokens, timed
from keste.extraction.generative.backends import Request
from keste.extraction.generative.backends.local import LocalBackend

# The tokens of a prompt and of an answer, and the clusters: a night's articles have hundreds.
SIZES = {"short rows, as in E2E": (55, 30, 64), "a news passage": (500, 90, 64 if ON_GPU else 8)}
PLAIN_CLUSTERS = 2  # Each takes as long as the last, so a few tell the rate.
SAMPLES, TEMPERATURE = 5, 0.7


def plain(model, prompts, length):
    options = {
        "do_sample": True,
        "temperature": TEMPERATURE,
        "top_k": 0,
        "max_new_tokens": length,
        "eos_token_id": None,
    }
    for prompt in prompts:
        for _ in range(SAMPLES):
            assert model.generate(prompt[None].to(model.device), **options).shape[1] == len(prompt) + length


def own(model, prompts, length):
    numbers = SimpleNamespace(end=-1, prompt=lambda request: prompts[int(request.messages[0][1])].tolist(), text=len)
    requests = [Request((("user", str(at)),), SAMPLES, TEMPERATURE, length) for at in range(len(prompts))]
    lengths = {each.text for _, samples in LocalBackend(model, numbers).complete(requests) for each in samples}
    assert lengths == {length}


def main():
    model = load_model().eval()
    model.generation_config.eos_token_id = None
    plain(model, random_tokens(1, 9), 2)
    for name, (prompt, length, clusters) in SIZES.items():
        prompts, rates = random_tokens(clusters, prompt), {}
        middling = sorted(prompts, key=len)[(clusters - PLAIN_CLUSTERS) // 2 :][:PLAIN_CLUSTERS]
        for system, run, given in (("plain", plain, middling), ("Keste", own, prompts)):
            _, seconds, memory = timed(lambda: run(model, given, length))  # noqa: B023
            rates[system] = len(given) * SAMPLES * length / seconds
            print(f"{name}, {system}: {rates[system]:.0f} tokens a second{memory}")
        print(f"{name}: {rates['Keste'] / rates['plain']:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
