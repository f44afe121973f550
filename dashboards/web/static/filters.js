// @ts-check
// Applies a menu's choice at once, but not while the keyboard is only passing over its options.

/** @param {EventTarget | null} target @returns {target is HTMLSelectElement} */
const isMenu = (target) => target instanceof HTMLSelectElement && target.matches("#choices select");

/** Whether a key is being handled. A closed menu changes at every arrow and letter. */
let inKey = false;
/** @type {HTMLSelectElement | null} The menu that the keyboard has changed, and not yet applied. */
let pending = null;

/** @param {HTMLSelectElement} menu @param {Element} focusAfter */
function apply(menu, focusAfter) {
  pending = null;
  sessionStorage.setItem("focus", focusAfter.id);
  menu.form?.requestSubmit();
}

/** @param {HTMLSelectElement} menu */
function restore(menu) {
  pending = null;
  for (const option of menu.options) option.selected = option.defaultSelected;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isMenu(event.target)) return;
  if (event.key === "Enter" && pending) {
    event.preventDefault();
    apply(pending, pending);
  } else if (event.key === "Escape" && pending) {
    restore(pending);
  } else if (event.key !== "Enter") {
    inKey = true;
    setTimeout(() => (inKey = false));
  }
}
document.addEventListener("keydown", onKey);
document.addEventListener("keypress", onKey);

document.addEventListener("change", ({ target }) => {
  if (!isMenu(target)) return;
  if (inKey) pending = target;
  else apply(target, target);
});

// Tab chooses, as it does in an open menu. A click elsewhere does not.
document.addEventListener("focusout", ({ relatedTarget }) => {
  if (pending && inKey && relatedTarget instanceof Element) apply(pending, relatedTarget);
  else if (pending) restore(pending);
});

// Empty parameters mean nothing, and make a link harder to share.
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

// After Back, a browser shows the controls as they were left, and not as the URL has them.
addEventListener("pageshow", ({ persisted }) => {
  const form = document.getElementById("choices");
  if (persisted && form instanceof HTMLFormElement) form.reset();
});

document.getElementById(sessionStorage.getItem("focus") ?? "")?.focus();
sessionStorage.removeItem("focus");
