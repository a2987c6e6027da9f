function say(text, tone = "") {
  Object.assign(document.getElementById("message"), { textContent: text, className: `toned ${tone}` });
}

function parsed(markup) {
  return new DOMParser().parseFromString(markup, "text/html");
}

// Gives the reason where the change was not saved.
async function post(change) {
  const headers = { "Content-Type": "application/json", "X-Keste": "1" };
  const answer = await fetch(location.href, { method: "POST", headers, body: JSON.stringify(change) }).catch(() => null);
  if (!answer) return "Airflow cannot be reached, so this was not saved.";
  if (!answer.ok) return parsed(await answer.text()).querySelector(".empty")?.textContent ?? "This was not saved.";
}

// By the key's place, so that it works in a Kazakh or Russian layout too.
function keyOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return "";
  return /^(Key|Digit)/.test(event.code) ? event.code.at(-1).toLowerCase() : event.code;
}
