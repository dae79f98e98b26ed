// One page of a document, as its image or as the text that the judge read, with quotes marked.
"use strict";
viewer.judge = {};
{
  const { h } = viewer;

  /** `kinds` maps a quote's id to its class. Where quotes overlap, the one that comes first in `kinds` wins. */
  function marked({ text, marks }, kinds) {
    const letters = [...text]; // Offsets count code points.
    const wanted = [...kinds].flatMap(([id, kind]) => marks.filter((mark) => mark[0] === id).map(([, start, end]) => ({ kind, start, end })));
    const cuts = [...new Set([0, letters.length, ...wanted.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    return cuts.slice(1).map((end, place) => {
      const [piece, mark] = [letters.slice(cuts[place], end).join(""), wanted.find((each) => each.start < end && end <= each.end)];
      return mark ? h("mark", { class: mark.kind }, piece) : piece;
    });
  }

  function textPage(blocks, kinds) {
    const block = (each) => h("p", { class: each.kind, dir: "auto" }, marked(each, kinds));
    return h(".paper.typed", blocks.length ? blocks.map(block) : viewer.empty("No text was read on this page."));
  }

  async function imagePage({ image, boxes }, kinds) {
    const box = (kind) => ([left, top, right, bottom]) => {
      const sides = { left, top, width: right - left, height: bottom - top };
      return h("mark", { class: kind, style: Object.fromEntries(Object.entries(sides).map(([side, share]) => [side, `${share * 100}%`])) });
    };
    const picture = h("img", { src: image, alt: "The page. Choose Text to read it." });
    await picture.decode(); // Its size must be known before a quote can be scrolled to.
    return h(".paper.pictured", picture, [...kinds].map(([id, kind]) => (boxes[id] ?? []).map(box(kind))));
  }

  Object.assign(viewer.judge, { textPage, imagePage });
}
