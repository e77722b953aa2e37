// Every page works without this script, except for the live tail. It inserts only HTML that our templates made.
"use strict";

const root = document.documentElement;
const TAIL_ROWS = 500;
const TAIL_PAUSE_MS = 1000;
const POLL_MS = 1000;
const DOUBLE_CLICK_MS = 1500;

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

// A reload, or a link that is passed on, must not say "Saved." again.
const opened = new URL(location);
if (opened.searchParams.has("done")) {
  opened.searchParams.delete("done");
  history.replaceState(null, "", opened);
}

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

// Replaces a job's progress with its newer state, until that no longer asks for more.
async function poll(part) {
  while (part.dataset.poll) {
    await pause(POLL_MS);
    try {
      const fresh = (await fragment(part.dataset.poll)).firstElementChild;
      if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
      part.dataset.poll = fresh.dataset.poll ?? "";
    } catch (error) {
      if (error instanceof Refused) return part.prepend(notice(error));
    }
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

document.addEventListener("change", ({ target: { form, type } }) => {
  if (type !== "file") return;
  const fields = all("[type=file]", form);
  const files = fields.flatMap((field) => [...field.files]);
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  const fits = bytes <= Number(form.dataset.mostBytes) && files.length <= Number(form.dataset.mostFiles);
  fields[0].setCustomValidity(fits ? "" : form.dataset.tooMuch);
  fields[0].reportValidity();
});

// "Saved." is no longer true once a field has been edited.
document.addEventListener("input", ({ target }) => {
  if (target.form?.method === "post") all("[data-done].good").forEach((note) => note.classList.add("stale"));
});

// The service copes with a form that arrives twice. This spares it the work, and the log a second row.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.dataset.sent) return event.preventDefault();
  form.dataset.sent = "true";
  await pause(DOUBLE_CLICK_MS);
  delete form.dataset.sent;
});

document.addEventListener("DOMContentLoaded", () => {
  loadWhenSeen();
  all("[data-tail]").forEach(follow);
  all("[data-poll]").forEach(poll);
  all("[data-preview]").forEach(preview);
  // A reload or the back button then leads to the list, and does not send the form again.
  all("[data-shown-once]").forEach((each) => history.replaceState(null, "", each.dataset.shownOnce));
  // On a narrow screen the navigation scrolls sideways.
  const current = document.querySelector(".side [aria-current]");
  current?.parentElement.scrollTo({ left: current.offsetLeft - 100 });
});
