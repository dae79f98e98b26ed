// One page of a document, as its image or as the text that the judge read, with a quote marked.
"use strict";
viewer.judge = {};
{
  const { h } = viewer;

  /** Matches the words in any case, however they are spaced. */
  const pattern = (words) => new RegExp(words.trim().replace(/[^\p{L}\p{N}\s]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`).replace(/\s+/g, "\\s+"), "giu");

  /** Where marks overlap, the first wins. */
  function marked(text, marks) {
    const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    return cuts.slice(1).map((end, place) => {
      const [piece, mark] = [text.slice(cuts[place], end), marks.find((each) => each.start < end && end <= each.end)];
      return mark ? h("mark", { class: mark.kind }, piece) : piece;
    });
  }

  function textPage(blocks, quote, sought) {
    function block({ kind, text, marks }) {
      const offset = (codePoints) => [...text].slice(0, codePoints).join("").length;
      const found = sought ? [...text.matchAll(sought)].map((match) => ({ kind: "found", start: match.index, end: match.index + match[0].length })) : [];
      const quoted = marks.filter(([id]) => id === quote?.id).map(([, start, end]) => ({ kind: `chosen ${quote.role}`, start: offset(start), end: offset(end) }));
      return h("p", { class: kind, dir: "auto" }, marked(text, [...found, ...quoted]));
    }
    return h(".paper.typed", blocks.length ? blocks.map(block) : viewer.empty("No text was read on this page."));
  }

  async function imagePage({ image, boxes }, quote) {
    const box = ([left, top, right, bottom]) => {
      const sides = Object.entries({ left, top, width: right - left, height: bottom - top });
      return h("mark.chosen", { class: quote.role, style: Object.fromEntries(sides.map(([side, share]) => [side, `${share * 100}%`])) });
    };
    const picture = h("img", { src: image, alt: "The page. Choose Text to read it." });
    await picture.decode(); // Its size must be known before a quote can be scrolled to.
    return h(".paper.pictured", picture, (boxes[quote?.id] ?? []).map(box));
  }

  const place = ({ name, page }) => [name, page && `page ${page}`].filter(Boolean).join(", ");

  function quotation(quote, image) {
    const content = image ? h("img.sent", { src: image, alt: quote.quote }) : h("p", { dir: "auto" }, quote.quote);
    return quote.quote && h("blockquote", { class: quote.role }, h("small", place(quote)), content);
  }

  Object.assign(viewer.judge, { pattern, textPage, imagePage, place, quotation });
}
