// A cell for each page of a document, coloured by whether it was read. Dots mark what a label cites and a search found.
"use strict";
{
  const { h, format } = viewer;
  const MOST_CELLS = 240;

  /** In a very long document a cell stands for several pages, and leads to the most telling of them. */
  function strip({ pages, unit, read, places }, { item, page, found }, turn) {
    const best = item.quotes.find((quote) => quote.role !== "cited");
    const [forItem, forAny] = [read[item.id], Object.values(read).flat()].map((each) => new Set(each));
    const others = [...forAny].filter((each) => !forItem.has(each));
    const placed = (quotes) => quotes.map((quote) => places[quote?.id]).filter(Boolean);
    const layer = (kind, pages, text) => ({ kind, pages: new Set(pages), text });
    const dots = [
      layer("found", found, found && `found on ${format.counted(found.length, unit)}`),
      layer("cited", placed(item.quotes.filter((quote) => quote.role === "cited")), "label cites"),
    ];
    const fills = [
      layer(best?.role, placed([best]), best?.role === "evidence" ? "evidence" : "nearest passage"),
      layer("for-item", forItem, `read for this item: ${forItem.size} of ${format.counted(pages, unit)}`),
      layer("for-others", others, `for other items: ${others.length}`),
    ];

    const width = Math.ceil(pages / MOST_CELLS);
    function cell(_, place) {
      const span = Array.from({ length: Math.min(width, pages - place * width) }, (_, n) => place * width + n + 1);
      const [dot, fill] = [dots, fills].map((layers) => layers.find((each) => span.some((number) => each.pages.has(number))));
      const target = span.find((number) => (dot ?? fill)?.pages.has(number)) ?? span[0];
      const attributes = { class: fill?.kind ?? "unread", title: `${unit} ${target}`, "aria-current": span.includes(page), onclick: () => turn(target) };
      return h("span", attributes, dot && h("i.dot", { class: dot.kind }));
    }
    const isListed = (each) => each.pages.size > 0 || each.kind === "for-item" || (each.kind === "found" && found);
    const key = (each) => h("span", h("i", { class: `${each.kind} ${dots.includes(each) ? "dot" : ""}` }), each.text);
    return [pages > 1 && h(".strip", Array.from({ length: Math.ceil(pages / width) }, cell)), h(".legend", [...fills, ...dots.toReversed()].filter(isListed).map(key))];
  }

  viewer.judge.strip = strip;
}
