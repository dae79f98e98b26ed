// The document beside the rubric: one page at a time, with a search, under the strip of pages read.
"use strict";
{
  const { h, fill, iconButton, judge } = viewer;

  /** Returns {element, open(item, quote)}. */
  function reader(shown, { keys }) {
    const { files } = shown.data;
    const at = { file: 0, page: 1, item: null, quote: null, asText: null, words: "" };
    const [name, tools, map, desk] = [h(".file"), h(".tools"), h(".map"), h(".desk", { tabindex: 0 }, viewer.empty("Opening the document…"))];
    const search = viewer.search("Find", "", (words) => go({ words: words.trim(), seek: 0 }));
    const fetched = {};
    const once = (name) => (fetched[name] ??= shown.attachment(name));

    /** `seek` goes on to a page that holds the words: 0 from this page, 1 from the next, -1 backwards. */
    async function load({ file, page, quote, asText, words, seek }) {
      const outline = await once(`file-${file}`);
      const sought = words && judge.pattern(words);
      const holds = (blocks) => blocks.some(({ text }) => text.search(sought) >= 0);
      const found = sought ? (await once(`text-${file}`)).flatMap((blocks, place) => (holds(blocks) ? [place + 1] : [])) : null;
      page = Math.max(1, Math.min(outline.pages, page ?? outline.places[quote?.id] ?? 1));
      if (seek != null && found?.length) page = seek < 0 ? (found.findLast((each) => each < page) ?? found.at(-1)) : (found.find((each) => each >= page + seek) ?? found[0]);

      const hasImage = outline.hasImages && (!viewer.exported || outline.exported.includes(page));
      const hasWords = outline.places[quote?.id] === page && quote.quote && !["page", "picture"].includes(quote.kind);
      let image = hasImage && !(asText ?? (sought || (hasWords && !outline.marksImages))) && (await shown.attachment(`image-${file}-${page}`).catch(() => null));
      if (hasWords && asText === null && !image?.boxes?.[quote.id]?.length) image = null; // A scan: only its text can be marked.
      const paper = image ? await judge.imagePage(image, quote) : judge.textPage((await once(`text-${file}`))[page - 1], quote, sought);
      // A Word file is shown as text, but the model may have looked at a page of its layout.
      const laidOut = quote?.kind === "page" && quote.file === file && !outline.hasImages && (await once(`image-${file}-${quote.page}`).catch(() => null));
      return { outline, page, found, sent: laidOut?.image, hasImage, isImage: Boolean(image), paper };
    }

    function fileName() {
      const option = (each, file) => h("option", { selected: file === at.file }, each);
      const onchange = (event) => go({ file: event.target.selectedIndex, page: 1, seek: 0 });
      return files.length > 1 ? h("select", { "aria-label": "File", onchange }, files.map(option)) : h("b", files[0]);
    }

    function controls({ outline, page, hasImage, isImage }) {
      const modes = viewer.chips("Show as", [[true, "Page"], [false, "Text"]], isImage, (asImage) => go({ asText: !asImage }));
      const folio = h("span.folio", `${outline.unit} ${page} of ${outline.pages}`);
      return [hasImage && modes, outline.pages > 1 && h(".buttons", iconButton("left", "Previous page", turn(-1)), folio, iconButton("right", "Next page", turn(1)))];
    }

    const draw = viewer.latest(load, (loaded) => {
      const { outline, page, found, sent, paper } = loaded;
      const { item, quote } = at;
      viewer.keepingFocus(name, "select", () => fill(name, fileName()));
      viewer.keepingFocus(tools, "button", () => fill(tools, outline && controls(loaded)));
      desk.setAttribute("aria-busy", false);
      // For a file that is gone or has changed, the recorded quotes stand in.
      if (!outline) return fill(map), fill(desk, loaded, item.quotes.map((each) => judge.quotation(each)));
      at.page = page;
      fill(map, (outline.pages > 1 || found) && judge.strip(outline, { item, page, found }, (page) => go({ page })));
      const belongs = quote && (quote.file ?? at.file) === at.file && (outline.places[quote.id] ?? page) === page;
      fill(desk, belongs && !paper.querySelector(".chosen") && judge.quotation(quote, sent), paper).scrollTop = 0;
      const mark = paper.querySelector(".found") ?? paper.querySelector(".chosen");
      if (mark) requestAnimationFrame(() => viewer.reveal(mark, desk, 120));
    });

    function go({ seek, ...changes }) {
      if (!files.length) return fill(desk, viewer.empty("The answer has no files."));
      desk.setAttribute("aria-busy", true);
      draw({ ...Object.assign(at, changes), seek });
    }

    function open(item, quote = item.quotes.find((each) => each.role !== "cited")) {
      go({ item, quote, file: quote?.file ?? at.file, page: quote ? null : at.page, words: (search.value = "") });
    }

    const turn = (pages) => () => go({ page: (at.page ?? 1) + pages });
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.stopPropagation();
      go({ seek: event.shiftKey ? -1 : 1 });
    });
    keys([
      ["ArrowLeft", "Previous page", turn(-1)],
      ["ArrowRight", "Next page", turn(1)],
      ["/", "Find in the document", () => search.select()],
    ]);
    return { element: h("section.card.reader", files.length > 0 && h("header", name, search, tools), map, desk), open };
  }

  judge.reader = reader;
}
