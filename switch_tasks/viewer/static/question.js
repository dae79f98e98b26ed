// A question, with a bar for the probability of each answer.
"use strict";
{
  const { h, fill, icon, format } = viewer;
  const MOST_OPTIONS = 8;

  function cutNote({ what, dropped, unit }, isNamed = true) {
    const amount = format.counted(dropped, unit.replace(/s$/, ""));
    return h("p.cut", icon("cut"), h("span", `Cut: ${amount}`, isNamed && [" of ", h("code", what)]));
  }

  function option({ key, text, p, chosen }, pointer) {
    const words = h("span.words", h("b", pointer(key) ?? key), text && text !== key && h("span", text));
    const tick = h("span.tick", chosen && { role: "img", "aria-label": "chosen" }, chosen && icon("check"));
    return h("li", { class: chosen && "chosen", style: { "--share": p ?? 0 } }, tick, words, h("span.p", format.percent(p)));
  }

  /** Says so if a second model answered, or if the probability is only what the model claims. */
  function answerer({ by, stated }) {
    const claimed = h("span", { title: "The model wrote this probability itself. It was not measured." }, viewer.badge("", "stated, not measured"));
    return [by && viewer.badge("accent", `answered by ${by}`), stated && claimed];
  }

  /** `pointer(name)` gives a button that leads to that entry of the view, if it has one. */
  function question({ id, type, instructions, options, by, stated }, { differs, isAlone, cut, pointer = () => null }) {
    const line = (each) => option(each, pointer);
    const worded = instructions.split(/(`[^`]+`)/).map((piece, place) => (place % 2 && pointer(piece.slice(1, -1))) || piece);
    const ranked = type === "choice" ? options.toSorted((a, b) => b.chosen - a.chosen || b.p - a.p) : options;
    const isLong = type === "choice" && ranked.length > MOST_OPTIONS + 1;
    const list = h("ol.options", (isLong ? ranked.slice(0, MOST_OPTIONS) : ranked).map(line));
    const all = (event) => (fill(list, ranked.map(line)), event.target.remove());
    return h(
      "section.question",
      { class: differs && "differs" },
      h("header", h("code", id), h("span", type), differs && viewer.badge("warn", "differs"), isAlone && viewer.badge("", "only in this run"), answerer({ by, stated })),
      h("p.instructions", { dir: "auto" }, worded),
      list,
      isLong && viewer.more(`Show all ${format.number(ranked.length)} options`, all),
      cut && cutNote(cut, false),
    );
  }

  Object.assign(viewer, { question, answerer, cutNote });
}
