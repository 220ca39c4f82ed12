// Refreshing, live search and the theme. The pages work without it.
"use strict";

const REFRESH_MS = 5000;
const TYPING_MS = 200;
const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

let latest = 0;
let lastSuccess = new Date();

async function refresh() {
  const turn = ++latest;
  const offline = document.getElementById("offline");
  try {
    // A page that was opened with a password in its address may not fetch that address.
    const address = location.origin + location.pathname + location.search;
    const response = await fetch(address, { signal: AbortSignal.timeout(2 * REFRESH_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== latest) return;
    replaceMain(page.getElementById("main").childNodes);
    [lastSuccess, offline.hidden] = [new Date(), true];
  } catch {
    offline.textContent = `lagwatch does not answer. This is how things stood at ${lastSuccess.toLocaleTimeString()}.`;
    offline.hidden = false;
  }
}

// Keeps the keyboard's place, and how far each wide table is scrolled.
function replaceMain(nodes) {
  const main = document.getElementById("main");
  const links = () => [...main.querySelectorAll("a, .scroll")];
  const focused = links().indexOf(document.activeElement);
  const target = links()[focused]?.href;
  const scrolled = [...main.querySelectorAll(".scroll")].map((table) => table.scrollLeft);
  main.replaceChildren(...nodes);
  main.querySelectorAll(".scroll").forEach((table, index) => (table.scrollLeft = scrolled[index] ?? 0));
  const same = [links()[focused], ...links()].find((link) => focused >= 0 && link?.href === target);
  same?.focus({ preventScroll: true });
}

function isInUse() {
  const isEdited = (field) => field === document.activeElement || field.dataset.edited;
  return !getSelection().isCollapsed || [...document.querySelectorAll("main input, main select")].some(isEdited);
}

addEventListener("DOMContentLoaded", () => {
  const theme = document.getElementById("theme");
  theme.hidden = false;
  theme.addEventListener("click", () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });

  let typing;
  addEventListener("input", ({ target }) => {
    target.dataset.edited = "yes";
    if (!target.form?.matches("[data-live]")) return;
    const query = new URLSearchParams([...new FormData(target.form)].filter(([, value]) => value));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    clearTimeout(typing);
    typing = setTimeout(refresh, TYPING_MS);
  });

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    document.querySelector("input[type=search]").select();
  });

  if (location.pathname.endsWith(".md")) return;
  const refreshIfFree = () => document.hidden || isInUse() || refresh();
  setInterval(refreshIfFree, REFRESH_MS);
  addEventListener("visibilitychange", refreshIfFree);
});
