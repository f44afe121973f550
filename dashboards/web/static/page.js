// @ts-check
// The pages can be read without any script. This adds comforts, and the corrections.

import "./filters.js";
import "./write.js";
import { keepCurrent } from "./refresh.js";

// A page that is not served over HTTPS or from localhost has no clipboard.
document.documentElement.classList.toggle("can-copy", "clipboard" in navigator);

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches(".copy")) return;
  await navigator.clipboard.writeText(target.previousElementSibling?.textContent ?? "");
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

// A phone has room for only some of the tabs.
const tab = document.querySelector("header [aria-current]");
if (tab instanceof HTMLElement) tab.parentElement?.scrollTo({ left: tab.offsetLeft - 100 });

keepCurrent();
