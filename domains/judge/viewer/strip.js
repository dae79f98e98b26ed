// A cell for each page of a document, coloured by whether it was read. Dots mark what a label cites and a search found.
"use strict";
{
  const { h, format } = viewer;
  const MOST_COLUMNS = 240;

  /** In a very long document several pages stand in one column, from top to bottom. */
  function strip({ pages, unit, read, places }, { item, page, found }, turn) {
    const all = Array.from({ length: pages }, (_, place) => place + 1);
    const height = Math.ceil(pages / MOST_COLUMNS);
    const best = item.quotes.find((quote) => quote.role !== "cited");
    const [forItem, forAny] = [read[item.id], Object.values(read).flat()].map((each) => new Set(each));
    const [others, unread] = [[...forAny].filter((each) => !forItem.has(each)), all.filter((each) => !forAny.has(each))];
    const placed = (quotes) => quotes.map((quote) => places[quote?.id]).filter(Boolean);
    const layer = (kind, pages, text) => ({ kind, pages: new Set(pages), text });
    const quoted = layer(best?.role, placed([best]), best?.role === "evidence" ? "evidence" : "nearest passage");
    const dots = [
      layer("found", found, `found on ${format.counted(new Set(found).size, unit)}`),
      layer("cited", placed(item.quotes.filter((quote) => quote.role === "cited")), "label cites"),
    ];
    const fills = [
      quoted,
      layer("for-item", forItem, `read for this item: ${forItem.size} of ${format.counted(pages, unit)}`),
      layer("for-others", others, `for other items: ${others.length}`),
      layer("unread", unread, `never read: ${unread.length}`),
    ];

    const cell = (number) => h("span", { class: fills.find((each) => each.pages.has(number)).kind, title: `${unit} ${number}`, onclick: () => turn(number) });
    function column(_, place) {
      const span = all.slice(place * height, (place + 1) * height);
      const first = (each) => span.find((number) => each.pages.has(number));
      const dot = [...dots, ...(height > 1 ? [quoted] : [])].find(first); // A thin cell is easily overlooked.
      return h("", { "aria-current": span.includes(page) }, span.map(cell), dot && h("i.dot", { class: dot.kind, onclick: () => turn(first(dot)) }));
    }
    const isListed = (each) => each.pages.size > 0 || each.kind === "for-item";
    const key = (each) => h("span", h("i", { class: `${each.kind} ${dots.includes(each) ? "dot" : ""}` }), each.text);
    const columns = Array.from({ length: Math.ceil(pages / height) }, column);
    return [h(".strip", { style: { "--rows": height } }, columns), h(".legend", [...fills, ...dots.toReversed()].filter(isListed).map(key))];
  }

  viewer.judge.strip = strip;
}
