// The document beside the rubric: one page at a time, under a strip that shows which pages were read.
"use strict";
{
  const { h, fill, format, iconButton, judge } = viewer;
  const MOST_CELLS = 240;

  const percent = (share) => (share > 0 && share < 0.1 ? `${(share * 100).toFixed(1)}%` : format.percent(share));
  const markKind = (item, quote) => (quote.kind === "label" ? "cited" : item.shown_by_evidence ? "evidence" : "nearest");

  /** In a very long document a cell stands for several pages, and leads to the most telling of them. */
  function strip({ pages, unit, read }, { item, number, page, quoted }, turn) {
    const [forItem, forAny] = [new Set(read[number]), new Set(read.flat())];
    const kinds = [quoted ? markKind(item, { kind: "text" }) : "", "for-item", "for-others", "unread"];
    const rank = (each) => (quoted?.has(each) ? 0 : forItem.has(each) ? 1 : forAny.has(each) ? 2 : 3);
    const width = Math.ceil(pages / MOST_CELLS);
    const cells = [];
    for (let first = 1; first <= pages; first += width) {
      const span = Array.from({ length: Math.min(width, pages - first + 1) }, (_, n) => first + n);
      const best = span.reduce((a, b) => (rank(b) < rank(a) ? b : a));
      cells.push(h("span", { class: kinds[rank(best)], title: `${unit} ${best}`, "aria-current": span.includes(page), onclick: () => turn(best) }));
    }
    const key = (kind, text) => h("span.key", h("i", { class: kind }), text);
    const legend = h(
      ".legend",
      quoted?.size > 0 && key(kinds[0], item.shown_by_evidence ? "evidence" : "nearest passage"),
      key("for-item", `read for this item: ${forItem.size} of ${format.counted(pages, unit)}`),
      forAny.size > forItem.size && key("for-others", `for other items: ${forAny.size - forItem.size}`),
    );
    return [h(".strip", cells), legend];
  }

  /** Returns {element, open(item, quote), turnBy(pages)}. */
  function reader(shown) {
    const { files, items } = shown.data;
    const [bar, map, desk] = [h("header"), h(".map"), h(".desk", { tabindex: 0 })];
    const outlines = [];
    const at = { file: 0, page: 1, item: null, quote: null, asText: null };

    async function load({ file, page, item, quote, asText }) {
      const outline = await (outlines[file] ??= shown.attachment(`file-${file}`));
      page = Math.max(1, Math.min(outline.pages, page ?? outline.places[quote?.id] ?? 1));
      const isHere = quote?.file === file && outline.places[quote.id] === page;
      const others = item.quotes.filter((each) => each !== quote && each.kind !== "label").map((each) => [each.id, "other"]);
      const kinds = new Map([...(quote ? [[quote.id, `chosen ${markKind(item, quote)}`]] : []), ...others]);
      const hasImage = outline.hasImages && (!viewer.exported || outline.cited.includes(page));
      let image = hasImage && !asText && (await shown.attachment(`image-${file}-${page}`).catch(() => null));
      if (isHere && image?.boxes?.[quote.id]?.length === 0 && asText !== false) image = null; // A scan: only its text can be marked.
      const paper = image ? await judge.imagePage(image, kinds) : judge.textPage(await shown.attachment(`text-${file}-${page}`), kinds);
      return { outline, page, hasImage, isImage: Boolean(image), paper };
    }

    function controls({ outline, page, hasImage, isImage }) {
      const option = (name, file) => h("option", { selected: file === at.file }, name);
      const choose = (event) => go({ file: event.target.selectedIndex, page: 1 });
      const name = files.length > 1 ? h("select", { "aria-label": "File", onchange: choose }, files.map(option)) : h("b", files[0]);
      if (!outline) return h(".file", name);
      const modes = viewer.chips("Show as", [[true, "Page"], [false, "Text"]], isImage, (asImage) => go({ asText: !asImage }));
      return [
        h(".file", name),
        hasImage && modes,
        outline.pages > 1 && h(".buttons", iconButton("left", "Previous page", () => turnBy(-1)), h("span.folio", `${outline.unit} ${page} of ${outline.pages}`), iconButton("right", "Next page", () => turnBy(1))),
      ];
    }

    const draw = viewer.latest(load, (loaded) => {
      viewer.keepingFocus(bar, "button, select", () => fill(bar, controls(loaded)));
      if (!loaded.outline) return fill(map), fill(desk, loaded, recorded(at.item));
      const { outline, page, paper } = loaded;
      const best = at.item.quotes.find((quote) => quote.kind !== "label");
      const quoted = best && new Set(best.file === at.file && outline.places[best.id] ? [outline.places[best.id]] : []);
      at.page = page;
      fill(map, outline.pages > 1 && strip(outline, { item: at.item, number: items.indexOf(at.item), page, quoted }, (page) => go({ page })));
      fill(desk, at.quote && at.quote.file === at.file && !outline.places[at.quote.id] && quotation(at.quote), paper).scrollTop = 0;
      requestAnimationFrame(() => paper.querySelector(".chosen") && viewer.reveal(paper.querySelector(".chosen"), desk, 120));
    });

    const go = (changes) => files.length && draw({ ...Object.assign(at, changes) });
    const turnBy = (pages) => go({ page: (at.page ?? 1) + pages });
    const open = (item, quote = item.quotes.find((each) => each.kind !== "label")) => go({ item, quote, file: quote?.file ?? at.file, page: quote ? null : at.page });
    if (!files.length) fill(desk, viewer.empty("The answer has no files."));
    return { element: h("section.card.reader", bar, map, desk), open, turnBy };
  }

  const place = (quote) => [quote.name, quote.page && `page ${quote.page}`].filter(Boolean).join(", ");
  const quotation = (quote) => h("blockquote", h("small", place(quote)), h("p", { dir: "auto" }, quote.quote));

  /** What stands in for a file that is gone or has changed. */
  const recorded = (item) => item.quotes.filter((quote) => quote.kind !== "label").map(quotation);

  Object.assign(judge, { reader, percent, place, markKind });
}
