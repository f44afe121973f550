// @ts-check
// Keeps a live page current, and says how old it is. It changes only the nodes that
// differ, so typing, scrolling, the focus and whatever is unfolded all stay as they are.

const isLive = "live" in document.body.dataset;
let updated = Date.now();
let isAnswering = true;

const isSelecting = () => getSelection()?.isCollapsed === false && !document.activeElement?.matches("input, textarea");

/** @param {Node | null} node */
const idOf = (node) => (node instanceof Element && node.getAttribute("id")) || "";

/** Makes a node like its fresh copy. @param {Node} old @param {Node} fresh */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  // A field keeps what was typed by itself, but new options would move a menu's choice, and a form may hold a refusal.
  if (old.matches("[data-script], select:focus, form[data-edited]")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}

/** Pairs children by id, and those without one by their place. @param {Element} old @param {Element} fresh */
function morphChildren(old, fresh) {
  const rest = [...old.childNodes];
  for (const child of [...fresh.childNodes]) {
    // Only an id is looked for further on. Anything else can take the place of the next of its kind, or none.
    const at = rest.findIndex((node) => (idOf(child) ? idOf(node) === idOf(child) : !(child instanceof Element) || node instanceof Element));
    if (at < 0 || rest[at].nodeName !== child.nodeName || idOf(rest[at]) !== idOf(child)) {
      old.insertBefore(child, rest[0] ?? null);
      continue;
    }
    for (const passed of rest.splice(0, at)) passed.remove();
    morph(rest.splice(0, 1)[0], child);
  }
  for (const left of rest) left.remove();
}

/** @param {boolean} [evenIfSelecting] */
export async function refresh(evenIfSelecting = false) {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(60_000) });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    isAnswering = true;
    if (isSelecting() && !evenIfSelecting) return;
    // A row may have moved, and the focus should go with it.
    const link = document.activeElement?.getAttribute("href");
    const section = document.activeElement?.closest("section");
    morphChildren(document.body, fresh.body);
    if (link && document.activeElement?.getAttribute("href") !== link) {
      [...(section?.querySelectorAll("a") ?? [])].find((a) => a.getAttribute("href") === link)?.focus({ preventScroll: true });
    }
    updated = Date.now();
  } catch {
    isAnswering = false;
  } finally {
    showAge();
  }
}

function showAge() {
  const seconds = Math.round((Date.now() - updated) / 1000);
  const age = seconds < 120 ? `${seconds} s` : seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
  const reason = !isAnswering ? "Faultline is not answering" : isLive && isSelecting() ? "Refreshing waits while text is selected" : "";
  const [header, stale] = [document.getElementById("age"), document.getElementById("stale")];
  if (!header || !stale) return;
  header.textContent = `${isLive ? "Updated" : "Loaded"} ${age} ago`;
  stale.textContent = `${reason}. This page is ${age} old.`;
  stale.hidden = !reason;
}

export async function keepCurrent() {
  showAge();
  setInterval(showAge, 1000);
  if (!isLive) return;
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (let took = 0; ; ) {
    // A page that is slow to make is asked for less often.
    const pause = document.getElementById("welcome") ? 2000 : 10000 + 10 * Math.min(took, 30_000);
    await new Promise((resume) => setTimeout(resume, pause));
    const start = performance.now();
    if (!document.hidden && !isSelecting()) await refresh();
    took = performance.now() - start;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof Element) target.closest("form[data-method]")?.setAttribute("data-edited", "");
});
