// Every page works without this script, except for the live tail. It inserts only HTML that our templates made.
"use strict";

const root = document.documentElement;
const TAIL_ROWS = 500;
const TAIL_PAUSE_MS = 1000;

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function remembered(change) {
  try {
    return change(localStorage);
  } catch {
    return null; // The browser blocks storage.
  }
}

// This runs before the first paint, so that the other theme does not flash.
root.classList.add("js");
root.dataset.scheme = remembered((store) => store.getItem("toolkeep-theme")) ?? "";

class Refused extends Error {}

async function fragment(address, options) {
  const response = await fetch(address, options);
  if (response.redirected) throw new Refused("You are signed out. Reload the page to sign in.");
  const template = document.createElement("template");
  template.innerHTML = await response.text();
  if (response.ok) return template.content;
  const reason = template.content.querySelector("[role=alert]")?.textContent ?? `The service answered ${response.status}.`;
  throw new (response.status < 500 ? Refused : Error)(reason);
}

function notice(error) {
  return Object.assign(document.createElement("p"), { className: "note warn", textContent: error.message });
}

function loadWhenSeen() {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        fragment(target.dataset.load).then(
          (content) => target.replaceChildren(content),
          (error) => target.prepend(notice(error)),
        );
      }
    },
    { rootMargin: "300px" },
  );
  all("[data-load]").forEach((each) => observer.observe(each));
}

async function follow(body) {
  const state = document.getElementById("tail-state");
  for (;;) {
    let behind = false;
    try {
      const fresh = (await fragment(body.dataset.tail)).querySelector("tbody");
      body.dataset.tail = fresh.dataset.tail;
      behind = "behind" in fresh.dataset;
      for (const row of all("tr", fresh).filter((each) => !document.getElementById(each.id))) {
        row.classList.add("fresh");
        body.prepend(row);
        body.parentElement.hidden = false;
        document.querySelector(".empty")?.remove();
      }
      all("tr", body).slice(TAIL_ROWS).forEach((row) => row.remove());
      if (state.textContent !== "Following new rows.") state.textContent = "Following new rows.";
    } catch (error) {
      if (error instanceof Refused) return state.replaceWith(notice(error));
      state.textContent = "The service does not answer. Trying again, from the same place.";
    }
    if (!behind) await pause(document.hidden ? 10 * TAIL_PAUSE_MS : TAIL_PAUSE_MS);
  }
}

function preview(form) {
  const panel = document.getElementById(form.dataset.preview);
  let latest = 0;
  form.addEventListener("change", async () => {
    const mine = ++latest;
    const body = new URLSearchParams([...new FormData(form), ["intent", "refresh"]]);
    const content = await fragment(form.action, { method: "POST", body }).catch(notice);
    if (mine === latest) panel.replaceChildren(content);
  });
}

async function copy(button) {
  const text = button.closest(".snippet").querySelector("pre");
  getSelection().selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: copy it"; // Plain HTTP has no clipboard, beyond loopback.
  }
  await pause(2000);
  button.textContent = "Copy";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (root.dataset.scheme || system) === "dark" ? "light" : "dark";
  root.dataset.scheme = other === system ? "" : other;
  remembered((store) => store.setItem("toolkeep-theme", root.dataset.scheme));
}

document.addEventListener("click", ({ target }) => {
  all(".menu[open]").forEach((menu) => (menu.open = menu.contains(target)));
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("[data-theme]")) switchTheme();
});

document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? all(".menu[open]") : []) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.most) return;
  target.setCustomValidity(target.files[0]?.size > Number(target.dataset.most) ? target.dataset.tooLarge : "");
  target.reportValidity();
});

document.addEventListener("DOMContentLoaded", () => {
  loadWhenSeen();
  all("[data-tail]").forEach(follow);
  all("[data-preview]").forEach(preview);
  // A reload or the back button then leads to the list, and does not send the form again.
  all("[data-shown-once]").forEach((each) => history.replaceState(null, "", each.dataset.shownOnce));
  // On a narrow screen the navigation scrolls sideways.
  const current = document.querySelector(".side [aria-current]");
  current?.parentElement.scrollTo({ left: current.offsetLeft - 100 });
});
