// The document beside the rubric: one page at a time, with a search, under the strip of pages read.
"use strict";
{
  const { h, fill, iconButton, format, judge } = viewer;

  /** Fetches each attachment once. A failure is not kept, as the server may be back for the next try. */
  function attachments(shown) {
    const fetched = new Map();
    return (name) => {
      if (!fetched.has(name)) fetched.set(name, shown.attachment(name).catch((error) => (fetched.delete(name), Promise.reject(error))));
      return fetched.get(name);
    };
  }

  /** Returns {element, open(item, quote)}. */
  function reader(shown, screen) {
    const { files, answerFiles } = shown.data;
    const at = { file: 0, page: 1, item: null, quote: null, asText: null, words: "", match: null };
    const [name, count, tools, map] = [h(".file"), h(".matches", { role: "status" }), h(".tools"), h(".map")];
    const desk = h(".desk", { tabindex: 0 }, viewer.empty("Opening the document…"));
    const search = viewer.search("Find", "", (words) => go({ words: words.trim() }, 0));
    const once = attachments(shown);
    let searched = {};

    /** In all of the answer's files, or in the source that is open: what only a source says is not the answer's. */
    async function matchesOf(words, open) {
      const among = open < answerFiles ? [...Array(answerFiles).keys()] : [open];
      const texts = await Promise.all(among.map((file) => once(`text-${file}`).catch((error) => (file === open ? Promise.reject(error) : []))));
      const key = JSON.stringify([words, among, texts.map((pages) => pages.length)]);
      if (searched.key !== key) searched = { key, matches: among.flatMap((file, place) => judge.matchesIn(texts[place], judge.pattern(words), file)) };
      return searched.matches;
    }

    /** The page as an image if all that is to be marked can be marked on it. On a scan only the text can. */
    async function paperOf(outline, { file, page, quote, asText, words }, here, current) {
      const sought = words && judge.pattern(words);
      const hasImage = outline.hasImages && (!viewer.exported || outline.exported.includes(page));
      const hasWords = outline.places[quote?.id] === page && quote.quote && !["page", "picture"].includes(quote.kind);
      const wantsText = asText ?? ((hasWords || here.length > 0) && !outline.marksImages);
      const image = hasImage && !wantsText && (await shown.attachment(`image-${file}-${page}`).catch(() => null));
      const found = image ? judge.boxesOf(image.words, sought) : [];
      const isMarked = image && (!hasWords || image.boxes[quote.id]?.length > 0) && found.length === here.length;
      if (image && (isMarked || asText === false)) return { hasImage, isImage: true, paper: await judge.imagePage(image, quote, found, current) };
      return { hasImage, isImage: false, paper: judge.textPage((await once(`text-${file}`))[page - 1], quote, sought, current) };
    }

    async function load(wanted, by) {
      const matches = wanted.words ? await matchesOf(wanted.words, wanted.file) : null;
      const sought = by != null && matches?.length ? judge.seek(matches, wanted, by) : null;
      const { file, quote } = Object.assign(wanted, sought && { file: sought.file, page: sought.page, match: sought });
      const outline = await once(`file-${file}`);
      const page = (wanted.page = Math.max(1, Math.min(outline.pages, wanted.page ?? outline.places[quote?.id] ?? 1)));
      const found = matches?.filter((each) => each.file === file);
      const here = found?.filter((each) => each.page === page) ?? [];
      const match = here.includes(wanted.match) ? wanted.match : null;
      // A Word file is shown as text, but the model may have looked at a page of its layout.
      const laidOut = quote?.kind === "page" && quote.file === file && !outline.hasImages && (await once(`image-${file}-${quote.page}`).catch(() => null));
      return { outline, file, page, matches, match, found, sent: laidOut?.image, ...(await paperOf(outline, wanted, here, match?.nth)) };
    }

    function fileName() {
      const option = (each, file) => h("option", { selected: file === at.file }, each);
      const onchange = (event) => go({ file: event.target.selectedIndex, page: 1 });
      return files.length > 1 ? h("select", { "aria-label": "File", onchange }, files.map(option)) : h("b", files[0]);
    }

    function controls({ outline, page, hasImage, isImage }) {
      const modes = viewer.chips("Show as", [[true, "Page"], [false, "Text"]], isImage, (asImage) => go({ asText: !asImage }));
      const folio = h("span.folio", `${outline.unit} ${page} of ${outline.pages}`);
      return [hasImage && modes, outline.pages > 1 && h(".buttons", iconButton("left", "Previous page", turn(-1)), folio, iconButton("right", "Next page", turn(1)))];
    }

    function matchCount({ matches, match }) {
      if (!matches?.length) return matches && "No match";
      const total = format.number(matches.length);
      const step = (icon, label, by) => iconButton(icon, label, () => go({}, by), { class: "plain" });
      return [h("span", match ? `${format.number(matches.indexOf(match) + 1)} of ${total}` : `${total} found`), step("up", "Previous match", -1), step("down", "Next match", 1)];
    }

    const draw = viewer.latest(load, (loaded) => {
      const { outline, file, page, match, found, sent, paper } = loaded;
      const { item, quote } = Object.assign(at, outline && { file, page, match });
      viewer.keepingFocus(name, "select", () => fill(name, fileName()));
      viewer.keepingFocus(count, "button", () => fill(count, outline && matchCount(loaded)));
      viewer.keepingFocus(tools, "button", () => fill(tools, outline && controls(loaded)));
      desk.setAttribute("aria-busy", false);
      // For a file that is gone or has changed, the recorded quotes stand in.
      if (!outline) return fill(map), fill(desk, loaded, item.quotes.map((each) => judge.quotation(each)));
      fill(map, outline.pages > 1 && judge.strip(outline, { item, page, found: found?.map((each) => each.page) }, (page) => go({ page })));
      const belongs = quote && (quote.file ?? file) === file && (outline.places[quote.id] ?? page) === page;
      fill(desk, belongs && !paper.querySelector(".chosen") && !match && judge.quotation(quote, sent), paper).scrollTop = 0;
      const mark = paper.querySelector(".current") ?? paper.querySelector(".chosen");
      if (mark) requestAnimationFrame(() => viewer.reveal(mark, desk, 120));
    });

    /** `by` goes on to a match of the search, as `judge.seek` has it. */
    function go(changes, by) {
      if (!files.length) return fill(desk, viewer.empty("The answer has no files."));
      // Enter may be pressed faster than pages load, and each press must count.
      if (by && at.match && searched.matches.includes(at.match)) {
        const match = judge.seek(searched.matches, at, by);
        return go({ file: match.file, page: match.page, match });
      }
      desk.setAttribute("aria-busy", true);
      draw({ ...Object.assign(at, changes, by === 0 && { match: null }) }, by);
    }

    function open(item, quote = item.quotes.find((each) => each.role !== "cited")) {
      go({ item, quote, file: quote?.file ?? at.file, page: quote ? null : at.page, words: (search.value = ""), match: null });
    }

    const turn = (pages) => () => go({ page: (at.page ?? 1) + pages });
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.stopPropagation();
      go({}, event.shiftKey ? -1 : 1);
    });
    screen.keys([
      ["ArrowLeft", "Previous page", turn(-1)],
      ["ArrowRight", "Next page", turn(1)],
      ["/", "Find in the document", () => search.select()],
    ]);
    const { task, pane, button } = screen.name === "task" ? {} : judge.context(shown); // That screen shows them once for all.
    const header = files.length > 0 && h("header", name, h(".finder", search, count), button, tools);
    return { element: h("section.card.reader", task, header, map, h(".desks", desk, pane)), open };
  }

  judge.reader = reader;
}
