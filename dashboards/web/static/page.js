// The pages work without this. It applies a menu's choice at once, and keeps a live range current.

document.addEventListener("change", (event) => {
  if (event.target.matches("select")) event.target.form.requestSubmit();
});

// Empty parameters mean nothing, and make a link harder to share.
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

const inUse = () => document.hidden || document.activeElement.matches("input, select") || !getSelection().isCollapsed;

async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (inUse()) return;
  for (const { id } of document.querySelectorAll("details[open]")) fresh.getElementById(id)?.setAttribute("open", "");
  document.body.replaceChildren(...fresh.body.childNodes);
}

async function keepCurrent() {
  for (let took = 0; ; ) {
    // A page that is slow to make is asked for less often.
    const pause = document.querySelector(".welcome") ? 2000 : 10000 + 10 * took;
    await new Promise((resume) => setTimeout(resume, pause));
    const start = performance.now();
    if (!inUse()) await refresh().catch(() => (document.querySelector(".stale").hidden = false));
    took = performance.now() - start;
  }
}

if ("live" in document.body.dataset) keepCurrent();
