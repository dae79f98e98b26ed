// What surrounds every screen: the top bar, the theme and the keyboard.
"use strict";
{
  const { h, fill, link, iconButton } = viewer;
  const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", " ": "Space" };
  const root = document.documentElement;
  let bindings = () => [];

  function toggleTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    stored((storage) => (root.dataset.theme === system ? storage.removeItem("theme") : storage.setItem("theme", root.dataset.theme)));
  }

  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null; // Browsers may deny storage to a page on a disk.
    }
  }

  function help() {
    const line = ([key, meaning]) => h("", h("dt", h("kbd", KEY_NAMES[key] ?? key)), h("dd", meaning));
    viewer.dialog("Keys", h("dl.keys", bindings().map(line)));
  }

  /** Whether the focused control has its own use for a key. */
  function isTaken({ key, target }) {
    if (target.matches("input[type=search], textarea, select")) return true;
    return key === " " && target.matches("button, summary, .view");
  }

  function leaveSearch({ key, target }) {
    if (key === "Escape") Object.assign(target, { value: "" }).dispatchEvent(new Event("input"));
    target.blur();
  }

  addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey) || event.getModifierState("AltGraph");
    if (!isPlain || document.querySelector("dialog")) return;
    if (["Enter", "Escape"].includes(event.key) && event.target.matches("input[type=search]")) return leaveSearch(event);
    const binding = !isTaken(event) && bindings().find(([key]) => key === event.key);
    if (!binding) return;
    event.preventDefault();
    binding[2]();
  });

  /** Draws the top bar for a screen, and makes `keys`, a map of keys to [key, meaning, action], the ones in force. */
  function frame({ runs, run, name }, keys) {
    bindings = () => [...keys.values(), ["t", "Light or dark", toggleTheme], ["?", "These keys", help]];
    const entry = (text, route, isCurrent) => h("a", { href: link(route), "aria-current": isCurrent }, text);
    const isOpen = (number) => number === run && (name === "run" || name === "case");
    fill(
      document.getElementById("top"),
      h("a.brand", { href: "#", "aria-label": "switch-tasks" }, h("img", { src: "static/icon.svg", alt: "" }), h("span", "switch-tasks")),
      h(
        "nav",
        { "aria-label": "Screens" },
        runs.length > 1 && entry("Compare", { view: "compare" }, name === "compare"),
        runs.map((each, number) => entry(runs.length > 1 ? `${"AB"[number]} · ${each.name}` : "Cases", { view: "run", run: number }, isOpen(number))),
        runs[run]?.reviewable && entry(runs.length > 1 ? `Review ${"AB"[run]}` : "Review", { view: "review", run }, name === "review"),
      ),
      h(".buttons", iconButton("keys", "Keys", help, { class: "plain" }), iconButton("theme", "Light or dark", toggleTheme, { class: "plain" })),
    );
  }

  const chosen = stored((storage) => storage.getItem("theme"));
  if (chosen) root.dataset.theme = chosen;
  viewer.frame = frame;
}
