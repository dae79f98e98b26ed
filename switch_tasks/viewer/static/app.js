// Draws the screen that the address names.
"use strict";
{
  let current;

  function screenName({ view, case: id }, runs) {
    if (runs.length > 1 && (view === "compare" || (!view && !id))) return "compare";
    return view === "review" ? "review" : id ? "case" : "run";
  }

  async function redraw() {
    current?.abort();
    const { signal } = (current = new AbortController());
    const [main, route, keys] = [document.getElementById("screen"), viewer.route(), new Map()];
    const screen = { route, signal, runs: [], run: 0, keys: (more) => more.forEach((each) => keys.set(each[0], each)) };
    let content;
    main.setAttribute("aria-busy", true);
    try {
      screen.runs = await viewer.get("runs");
      screen.run = route.run === "1" && screen.runs.length > 1 ? 1 : 0;
      screen.name = screenName(route, screen.runs);
      content = await viewer.screens[screen.name](screen);
    } catch (error) {
      content = viewer.failure(error);
    }
    if (signal.aborted) return;
    document.title = [route.case, screen.runs[screen.run]?.name, "switch-tasks"].filter(Boolean).join(" · ");
    viewer.frame(screen, keys);
    viewer.fill(main, content).setAttribute("aria-busy", false);
  }

  async function navigated() {
    await redraw();
    scrollTo(0, 0);
    document.getElementById("screen").focus({ preventScroll: true });
  }

  addEventListener("hashchange", navigated);
  addEventListener("DOMContentLoaded", redraw);
  viewer.redraw = redraw;
}
