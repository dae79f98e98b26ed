// A question, with a bar for the probability of each answer.
"use strict";
{
  const { h, fill, icon, format } = viewer;
  const MOST_OPTIONS = 8;

  function option({ key, text, p, chosen }) {
    const words = h("span.words", h("b", key), text && text !== key && h("span", text));
    const tick = h("span.tick", chosen && { role: "img", "aria-label": "chosen" }, chosen && icon("check"));
    return h("li", { class: chosen && "chosen", style: { "--share": p ?? 0 } }, tick, words, h("span.p", format.percent(p)));
  }

  function question({ id, type, instructions, options }, differs) {
    const ranked = type === "choice" ? options.toSorted((a, b) => b.chosen - a.chosen || b.p - a.p) : options;
    const isLong = type === "choice" && ranked.length > MOST_OPTIONS + 1;
    const list = h("ol.options", (isLong ? ranked.slice(0, MOST_OPTIONS) : ranked).map(option));
    const all = (event) => (fill(list, ranked.map(option)), event.target.remove());
    return h(
      "section.question",
      { class: differs && "differs" },
      h("header", h("code", id), h("span", type), differs && viewer.badge("warn", "differs")),
      h("p.instructions", { dir: "auto" }, instructions),
      list,
      isLong && viewer.more(`Show all ${format.number(ranked.length)} options`, all),
    );
  }

  viewer.question = question;
}
