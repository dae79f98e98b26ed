// One page of a document, as its image or as the text that the judge read, with a quote and a search's matches marked.
"use strict";
{
  const { h, judge } = viewer;

  /** Where marks overlap, the first wins. */
  function marked(text, marks) {
    const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    return cuts.slice(1).map((end, place) => {
      const [piece, mark] = [text.slice(cuts[place], end), marks.find((each) => each.start < end && end <= each.end)];
      return mark ? h("mark", { class: mark.kind }, piece) : piece;
    });
  }

  const foundKind = (nth, current) => (nth === current ? "found current" : "found");

  /** `current` is the number, on this page, of the match that the search stands at. */
  function textPage(blocks, quote, sought, current) {
    let count = 0;
    function block({ kind, text, marks, role }) {
      const offset = (codePoints) => [...text].slice(0, codePoints).join("").length;
      const found = judge.spansIn(text, sought).map((span) => ({ ...span, kind: foundKind(count++, current) }));
      const quoted = marks.filter(([id]) => id === quote?.id).map(([, start, end]) => ({ kind: `chosen ${quote.role}`, start: offset(start), end: offset(end) }));
      const content = marked(text, [...found, ...quoted]);
      return role ? turn(role, content) : h("p", { class: kind, dir: "auto" }, content);
    }
    return h(".paper.typed", blocks.length ? blocks.map(block) : viewer.empty("No text was read on this page."));
  }

  const turn = (role, content) => h(".spoken", { "data-role": role }, h("small", role), h("p", { dir: "auto" }, content));

  /** `found` has a list of boxes for each match. */
  async function imagePage({ image, boxes }, quote, found, current) {
    const box = (kind) => ([left, top, right, bottom]) => {
      const sides = Object.entries({ left, top, width: right - left, height: bottom - top });
      return h("mark", { class: kind, style: Object.fromEntries(sides.map(([side, share]) => [side, `${share * 100}%`])) });
    };
    const picture = h("img", { src: image, alt: "The page. Choose Text to read it." });
    await picture.decode(); // Its size must be known before a quote can be scrolled to.
    const quoted = (boxes[quote?.id] ?? []).map(box(`chosen ${quote?.role}`));
    return h(".paper.pictured", picture, quoted, found.map((each, nth) => each.map(box(foundKind(nth, current)))));
  }

  const place = ({ name, page }) => [name, page && `page ${page}`].filter(Boolean).join(", ");

  function quotation(quote, image) {
    const content = image ? h("img.sent", { src: image, alt: quote.quote }) : h("p", { dir: "auto" }, quote.quote);
    return quote.quote && h("blockquote", { class: quote.role }, h("small", place(quote)), content);
  }

  Object.assign(judge, { textPage, imagePage, turn, place, quotation });
}
