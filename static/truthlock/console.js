// What the console adds in the browser: menus, copying, the keyboard, and help with uploads and secrets.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });

on("click", "[data-toggle-menu]", (button) => {
  button.setAttribute("aria-expanded", button.closest(".sidebar").classList.toggle("open"));
});

on("click", "[data-toggle-theme]", () => {
  const { dataset } = document.documentElement;
  dataset.bsTheme = dataset.bsTheme === "dark" ? "light" : "dark";
  localStorage.setItem("truthlock-theme", dataset.bsTheme);
});

document.addEventListener("click", ({ target }) => {
  for (const menu of all("details.menu[open]")) menu.open = menu.contains(target);
});

on("click", "[data-tick-all]", (button) => {
  for (const box of button.closest("fieldset, form").elements) if (box.type === "checkbox") box.checked = true;
});

on("click", "[data-copy]", async (button) => {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  } catch {
    // Plain HTTP has no clipboard, so the whole text is selected for the person to copy.
    button.previousElementSibling.textContent = button.dataset.copy;
    getSelection().selectAllChildren(button.previousElementSibling);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) return target.form?.requestSubmit();
  if (key === "Escape") {
    for (const menu of all("details.menu[open]")) menu.open = false;
    if (target.matches("textarea")) target.blur();
    return;
  }
  const isTyping = target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[key.toLowerCase()];
  const rows = all("[data-row]");
  if (step) return rows[Math.max(0, rows.indexOf(target) + step)]?.focus();
  const control = all("[data-key]").find((each) => each.dataset.key === key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.click();
  if (control.dataset.then) document.querySelector(control.dataset.then).focus();
});

on("change", "input[data-most-bytes]", (input) => {
  const { mostBytes, mostFiles } = input.dataset;
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooMuch = bytes > mostBytes || input.files.length > mostFiles;
  input.setCustomValidity(tooMuch ? `Send up to ${mostFiles} files, and ${mostBytes / 1e6} MB, at a time.` : "");
  input.reportValidity();
});

on("htmx:xhr:progress", "form", (form, { detail }) => {
  for (const bar of all("[data-upload]", form)) {
    bar.hidden = false;
    bar.value = (100 * detail.loaded) / (detail.total || 1);
  }
});

// Each ${NAME} that is typed gets a field for its value.
on("change", "form:has(#secrets)", (form) => {
  const typed = all("input[type=text], textarea", form).map((each) => each.value).join("\n");
  for (const [, name] of typed.matchAll(/\$\{([A-Za-z_]\w*)\}/g)) {
    if (form.elements[`secret.${name}`]) continue;
    const field = form.querySelector("#secrets template").content.cloneNode(true);
    field.querySelector("span").textContent = name;
    field.querySelector("input").name = `secret.${name}`;
    form.querySelector("#secrets .fields").append(field);
  }
});

// A new sign-in has a new CSRF token, which the forms on this page need.
on("htmx:load", "[data-token]", ({ dataset }) => {
  for (const input of all("[name=csrfmiddlewaretoken]")) input.value = dataset.token;
});

on("submit", "form", () => document.getElementById("notice").replaceChildren());

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.xhr.status > 0 && !detail.failed;
});

document.addEventListener("htmx:afterSettle", ({ detail }) => {
  if (detail.boosted) history.replaceState(null, "", detail.xhr.responseURL);
  const problem = document.querySelector("#form [role=alert]");
  const inspector = detail.boosted && document.getElementById("inspector");
  const top = inspector && inspector.getBoundingClientRect().top;
  if (problem) problem.scrollIntoView({ block: "center" });
  else if (inspector && (top < 0 || top > innerHeight - 200)) inspector.scrollIntoView();
});
