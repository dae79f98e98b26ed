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
    return key === " " && target.matches("button, summary, .view, [type=checkbox]");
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
    binding[2](event);
  });

  function runMenu({ site, run, name }) {
    const option = (each, place) => h("option", { value: each.key, selected: each.key === run.key }, site.nights ? each.name : `${"AB"[place]} · ${each.name}`);
    const view = ["overview", "run", "tasks", "verdicts", "review"].includes(name) ? name : site.nights && name === "compare" ? name : "run";
    return h("select", { "aria-label": "Run", onchange: (event) => (location.hash = link({ view, run: event.target.value })) }, site.runs.map(option));
  }

  /** A screen's link leads back to it as it was left, and from the screen itself to its plain form. */
  function screens(screen) {
    const { site, run, name } = screen;
    const within = { case: "run", task: "tasks" }[name] ?? name;
    const entry = (text, view, key = run.key) => {
      const left = (view !== name || screen.route.case) && viewer.memory(view, key ?? run.key).address;
      return h("a", { href: left || link({ view, run: key }), "aria-current": view === within }, text);
    };
    return [
      site.nights && entry("Nights", "trend", null),
      !site.nights && site.runs.length > 1 && entry("Compare", "compare", "0"),
      (site.nights || site.runs.length > 1) && runMenu(screen),
      site.nights && entry("Changes", "compare"),
      run.hasOverview && entry("Overview", "overview"),
      run.candidates.length > 1 && entry("Tasks", "tasks"),
      entry("Cases", "run"),
      run.hasVerdicts && entry("Verdicts", "verdicts"),
      run.reviewable && entry("Review", "review"),
    ];
  }

  /** Draws the top bar for a screen, and makes `keys`, a map of keys to [key, meaning, action], the ones in force. */
  function frame(screen, keys) {
    bindings = () => [...keys.values(), ["t", "Light or dark", toggleTheme], ["?", "These keys", help]];
    fill(
      document.getElementById("top"),
      h("a.brand", { href: "#", "aria-label": "switch-tasks" }, h("img", { src: "static/icon.svg", alt: "" }), h("span", "switch-tasks")),
      h("nav", { "aria-label": "Screens" }, screen.run && screens(screen)),
      h(".buttons", iconButton("keys", "Keys", help, { class: "plain" }), iconButton("theme", "Light or dark", toggleTheme, { class: "plain" })),
    );
  }

  const chosen = stored((storage) => storage.getItem("theme"));
  if (chosen) root.dataset.theme = chosen;
  viewer.frame = frame;
}
