// @ts-check
// Sends the forms that correct a problem to the API.

import { refresh } from "./refresh.js";

const said = /** @type {HTMLElement} */ (document.getElementById("said"));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("token"));

/** @param {string} title @returns {Promise<string>} The token, or nothing if the person gave up. */
async function askForToken(title) {
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  form.querySelector("h2")?.replaceChildren(title);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resume) => dialog.addEventListener("close", resume, { once: true }));
  const token = dialog.returnValue === "go" ? String(new FormData(form).get("token")).trim() : "";
  form.reset();
  return token;
}

/** @param {HTMLFormElement} form @returns {Promise<Response>} */
async function send(form) {
  const change = Object.fromEntries(new FormData(form));
  const author = String(change.author ?? localStorage.getItem("author") ?? "");
  localStorage.setItem("author", author);
  const method = form.dataset.method;
  const url = method === "DELETE" ? `${form.action}?${new URLSearchParams({ author })}` : form.action;
  const body = method === "DELETE" ? null : JSON.stringify({ ...change, author });
  for (let token = sessionStorage.getItem("token") ?? ""; ; ) {
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { method, headers, body });
    sessionStorage.setItem("token", response.status === 401 ? "" : token);
    if (response.status !== 401) return response;
    token = await askForToken(token ? "That is not the write token" : "This needs the write token");
    if (!token) return response;
  }
}

/** @param {HTMLFormElement} form */
async function submit(form) {
  form.querySelector(".mistake[role]")?.remove();
  const refusal = await send(form).then((response) => (response.ok ? "" : response.text()), () => "Faultline is not answering");
  if (refusal) {
    form.append(Object.assign(document.createElement("p"), { className: "mistake", role: "alert", textContent: `Nothing was changed: ${refusal.trim()}.` }));
    form.setAttribute("data-edited", "");
    return;
  }
  said.textContent = `${form.dataset.method === "DELETE" ? "Undone" : "Saved"}. The figures follow within seconds.`;
  form.removeAttribute("data-edited");
  const fold = form.closest("details");
  fold?.removeAttribute("open");
  fold?.querySelector("summary")?.focus();
  await refresh(true);
  form.reset();
  fillInAuthor();
  for (const pause of [1500, 3000, 6000]) {
    await new Promise((resume) => setTimeout(resume, pause));
    await refresh();
  }
  said.textContent = "";
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !form.dataset.method) return;
  event.preventDefault();
  if (!form.dataset.confirm || confirm(form.dataset.confirm)) submit(form);
});

function fillInAuthor() {
  const field = document.querySelector("#correction [name=author]");
  if (field instanceof HTMLInputElement) field.value = localStorage.getItem("author") ?? "";
}
fillInAuthor();

if (location.hash === "#correction") document.getElementById("correct")?.setAttribute("open", "");
