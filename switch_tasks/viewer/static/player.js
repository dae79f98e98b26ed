// The controls that move through a case's steps, over a chart of how sure the model was at each.
"use strict";
{
  const { h, svg, fill, icon, iconButton, format } = viewer;
  const PACE = 900;
  const MOST_BARS = 160;

  /** In a long case a bar stands for several steps, and shows the least sure of them. */
  function chart(steps) {
    const width = Math.ceil(steps.length / MOST_BARS);
    const gap = Math.min(0.3, steps.length / 250) * width;
    let bars = "";
    for (let start = 0; start < steps.length; start += width) {
      const run = steps.slice(start, start + width);
      const height = 0.15 + 0.85 * Math.min(...run.map((step) => step.confidence ?? 0));
      bars += `M${start + gap / 2} 1v${-height}h${run.length - gap}v${height}z`;
    }
    return svg("svg", { viewBox: `0 0 ${steps.length} 1`, preserveAspectRatio: "none", "aria-hidden": true }, svg("path", { d: bars }));
  }

  /** `show(number)` is async. Returns {element, go(number), grow(steps), number()}. */
  function player({ keys, signal }, steps, show, { actions = [], marked } = {}) {
    let [number, playing] = [1, null];
    const [label, backdrop] = [h(".where"), h(".chart")];
    const slider = h("input", { type: "range", min: 1, "aria-label": "Step", oninput: () => jump(+slider.value) });
    const track = h(".track", { title: "Bar height: how sure the model was" }, backdrop, marked && h(".marked"), h(".cursor"), slider);
    const button = iconButton("play", "Play", toggle, { class: "primary" });

    function go(wanted) {
      slider.value = number = Math.max(1, Math.min(steps.length, Math.trunc(wanted) || 1));
      viewer.remember({ step: number });
      describe();
      return show(number);
    }

    function describe() {
      track.style.setProperty("--at", number - 1);
      fill(label, h("b", `Step ${format.number(number)} of ${format.number(steps.length)}`), h("span", steps[number - 1].name));
    }

    function grow(latest) {
      slider.max = (steps = latest).length;
      number = Math.min(number, steps.length);
      track.style.setProperty("--steps", steps.length);
      track.style.setProperty("--marked", (marked ?? 1) - 1);
      fill(backdrop, chart(steps));
      describe();
    }

    function setPlaying(token) {
      playing = token;
      for (const name of ["title", "aria-label"]) button.setAttribute(name, token ? "Pause" : "Play");
      fill(button, icon(token ? "pause" : "play"));
    }

    async function toggle() {
      const token = {};
      setPlaying(playing ? null : token);
      for (let next = (number % steps.length) + 1; playing === token && !signal.aborted; next = number + 1) {
        await go(next);
        if (playing === token && number === steps.length) return setPlaying(null);
        await new Promise((wake) => setTimeout(wake, PACE));
      }
    }

    const jump = (wanted) => (setPlaying(null), go(wanted));
    const [back, on] = [() => jump(number - 1), () => jump(number + 1)];
    keys([
      ["ArrowLeft", "Previous step", back],
      ["ArrowRight", "Next step", on],
      ["Home", "First step", () => jump(1)],
      ["End", "Last step", () => jump(steps.length)],
      [" ", "Play or pause", toggle],
    ]);
    grow(steps);
    const buttons = h(".buttons", iconButton("left", "Previous step", back), button, iconButton("right", "Next step", on));
    const share = h("button", { onclick: () => viewer.copy(location.href) }, icon("link"), "Copy link");
    const element = h(".player", h(".card", buttons, label, track, h(".buttons.actions", share, actions)));
    return { element, go, grow, number: () => number };
  }

  viewer.player = player;
}
