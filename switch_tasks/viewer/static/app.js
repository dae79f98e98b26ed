// Draws the screen that the address names, and brings a screen back as it was left.
"use strict";
{
  const memories = new Map();
  let current;

  /** What outlives a screen of a run: its last address, how far it was scrolled, and whatever it keeps there itself. */
  function memory(name, run) {
    const key = `${name}/${run}`;
    return memories.get(key) ?? memories.set(key, {}).get(key);
  }

  function screenName({ route, site, run }) {
    if (Object.hasOwn(viewer.screens, route.view ?? "")) return route.view;
    if (route.case) return "case";
    if (!route.run && site.nights) return "trend";
    if (!route.run && site.runs.length > 1) return "compare";
    return run.hasOverview && run.cases.length > 1 ? "overview" : "run";
  }

  async function redraw() {
    current?.abort();
    const { signal } = (current = new AbortController());
    const [main, route, keys] = [document.getElementById("screen"), viewer.route(), new Map()];
    const screen = { route, signal, memory: {}, keys: (more) => more.forEach((each) => keys.set(each[0], each)) };
    let content;
    viewer.progress();
    main.setAttribute("aria-busy", true);
    try {
      screen.site = await viewer.get("site");
      if (route.run && !screen.site.runs.some(({ key }) => key === route.run)) throw new Error(`The run ${route.run} is not here, or was removed.`);
      screen.run = await viewer.get(`${route.run ?? screen.site.first}/info`);
      screen.name = screenName(screen);
      screen.memory = memory(screen.name === "compare" && route.case ? "pair" : screen.name, screen.run.key);
      if (signal.aborted) return;
      viewer.frame(screen, keys);
      content = await viewer.screens[screen.name](screen);
    } catch (error) {
      content = viewer.failure(error);
    }
    if (signal.aborted) return;
    document.title = [route.case ?? route.task, screen.run?.name, "switch-tasks"].filter(Boolean).join(" · ");
    if (!screen.name) viewer.frame(screen, keys);
    viewer.fill(main, content).setAttribute("aria-busy", false);
    return (current.screen = screen);
  }

  async function navigated({ oldURL }) {
    Object.assign(current?.screen?.memory ?? {}, { address: new URL(oldURL).hash, scroll: scrollY });
    const screen = await redraw();
    if (!screen) return;
    const isBack = screen.memory.address === location.hash;
    const place = isBack && document.querySelector("[data-left-here]");
    scrollTo(0, isBack ? screen.memory.scroll : 0);
    (place || document.getElementById("screen")).focus({ preventScroll: true });
    if (place) place.scrollIntoView({ block: "nearest" });
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", navigated);
  addEventListener("DOMContentLoaded", redraw);
  Object.assign(viewer, { redraw, memory });
}
