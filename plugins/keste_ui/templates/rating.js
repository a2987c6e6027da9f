const rating = document.getElementById("rating");

rating?.addEventListener("keydown", (event) => {
  const question = event.target.closest("fieldset");
  const answer = [...(question?.elements ?? [])].find((input) => input.dataset.key === keyOf(event));
  if (!answer) return;
  answer.checked = true;
  const questions = [...rating.querySelectorAll("fieldset")];
  (questions[questions.indexOf(question) + 1]?.elements[0] ?? rating.querySelector("button")).focus();
});

rating?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const scores = {};
  for (const [name, score] of new FormData(rating)) {
    const [regime, question] = name.split(" ");
    (scores[regime] ??= {})[question] = Number(score);
  }
  const fault = await post({ item: rating.dataset.item, scores });
  fault ? say(fault, "bad") : location.reload();
});

rating?.querySelector("input").focus({ preventScroll: true });
