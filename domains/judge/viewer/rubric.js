// The rubric with its verdicts. Choosing an item opens its evidence in the reader.
"use strict";
{
  const { h, fill, icon, badge, format, notice, judge } = viewer;
  const LOOKS = { met: ["good", "check"], unmet: ["bad", "cross"], undecided: ["warn", "dash"] };
  const ROLES = { evidence: "Evidence", also: "Runners-up", nearest: "Nearest", cited: "Label cites" };

  const percent = (share) => (share > 0 && share < 0.1 ? `${(share * 100).toFixed(1)}%` : format.percent(share));
  const entryOf = (shown, item) => shown.review.find((entry) => entry.item === item.id);
  const truth = (shown, item) => entryOf(shown, item)?.said ?? item.label;
  const disagrees = (shown, item) => item.verdict !== "undecided" && Boolean(truth(shown, item)) && truth(shown, item) !== item.verdict;

  /** Meeting a penalty is bad, so its colours are the other way round. */
  function tone({ verdict, weight }) {
    return weight >= 0 || verdict === "undecided" ? LOOKS[verdict][0] : verdict === "met" ? "bad" : "good";
  }

  function labelBadge(shown, item) {
    const entry = entryOf(shown, item);
    if (entry?.said) return viewer.saidBadge(entry);
    return item.label && item.label !== item.verdict && badge(disagrees(shown, item) ? "bad" : "", icon("alert"), `labelled ${item.label}`);
  }

  function summary(shown, item, isOpen, onclick) {
    const weight = item.weight < 0 ? `penalty ${-item.weight}` : `weight ${item.weight}`;
    return h(
      "button.summary",
      { "aria-expanded": isOpen, onclick },
      h("span.seal", icon(LOOKS[item.verdict][1])),
      h("span.criterion", { dir: "auto" }, item.criterion),
      h("span.under", h("b", item.verdict), item.verdict !== "undecided" && h("span", { title: "The probability that it is met" }, `p ${item.p.toFixed(2)}`), h("span", weight), labelBadge(shown, item)),
    );
  }

  /** A button for each quote. The judge's best one starts out pressed. */
  function quotes(item, reader) {
    const several = new Set(item.quotes.map((quote) => quote.name)).size > 1;
    const group = (label, listed) => {
      const button = (quote, place) => {
        const text = several ? judge.place(quote) : quote.page ? `p. ${quote.page}` : place ? String(place + 1) : listed.length > 1 ? "passage 1" : "passage";
        return h("button.quote", { class: quote.role, title: quote.quote, "aria-pressed": quote === item.quotes[0] && quote.role !== "cited", onclick: press(quote) }, text);
      };
      return listed.length > 0 && h("", h("dt", label), h("dd", listed.map(button)));
    };
    const press = (quote) => (event) => {
      for (const each of event.target.closest("dl").querySelectorAll(".quote")) each.setAttribute("aria-pressed", each === event.target);
      reader.open(item, quote);
      reader.element.scrollIntoView({ block: "nearest" }); // In a narrow window it is below the rubric.
    };
    return Object.entries(ROLES).map(([role, label]) => group(label, item.quotes.filter((quote) => quote.role === role)));
  }

  function nextQuote() {
    const buttons = [...document.querySelectorAll("button.quote")];
    buttons[(buttons.findIndex((each) => each.ariaPressed === "true") + 1) % buttons.length]?.click();
  }

  function grounds(shown, item, reader) {
    const move = ({ step, did, p }) => h("a", { href: shown.link({ step, only: `${item.key}.` }), title: `Step ${step}: p ${p.toFixed(2)} afterwards` }, `${step}. ${did}`);
    return h(
      "dl.grounds",
      item.reason && h("", h("dt", "Why"), h("dd", item.reason)),
      quotes(item, reader),
      h("", h("dt", "Read"), h("dd", `${percent(item.share_read)} of the answer`)),
      item.moves.length > 0 && h("", h("dt", "Steps"), h("dd.moves", item.moves.map(move))),
    );
  }

  function warnings({ labelsFault, unreadable, planted }) {
    const unread = unreadable.map(({ file, part, reason }) => `${[file, part].filter(Boolean).join(", ")}: ${reason}`);
    const aimed = planted.map(({ file, page, quote }) => `${judge.place({ name: file, page })}: “${quote}”`);
    const listed = (title, lines) => lines.length > 0 && h("details.notice.warn.listed", h("summary", h("b", `${title} (${lines.length})`), h("span", lines[0])), lines.map((line) => h("p", line)));
    return [notice(labelsFault), listed("Could not be read", unread), listed("Text addressed to the grader, set apart", aimed)];
  }

  function overview(shown, screen) {
    if (!shown.data) return viewer.empty("This case has no verdicts.");
    const { items } = shown.data;
    const [reader, list, filters] = [judge.reader(shown, screen), h("ol.verdicts"), h("header")];
    const groups = { all: () => true, disagree: (item) => disagrees(shown, item) };
    for (const verdict in LOOKS) groups[verdict] = (item) => item.verdict === verdict;
    let [chosen, group] = [items.find((item) => item.id === screen.route.item) ?? items.find(groups.disagree) ?? items[0], "all"];
    const listed = () => items.filter((item) => groups[group](item));

    function line(item) {
      const entry = entryOf(shown, item);
      const say = (word) => shown.say(entry, word).then(draw, (error) => viewer.toast(`Not saved. ${error.message}`));
      const detail = item === chosen && h(".detail", grounds(shown, item, reader), shown.canReview && viewer.reviewButtons(entry, say));
      return h("li", { class: `${tone(item)} ${disagrees(shown, item) ? "disagrees" : ""}` }, summary(shown, item, item === chosen, () => choose(item)), detail);
    }

    function draw() {
      const counts = Object.entries(groups).map(([name, test]) => [name, items.filter(test).length]);
      const choices = counts.filter(([name, count]) => count || name === group).map(([name, count]) => [name, [name, h("small", String(count))]]);
      viewer.keepingFocus(filters, "button", () => fill(filters, viewer.chips("Show only", choices, group, (name) => ((group = name), draw()))));
      viewer.keepingFocus(list, "button", () => fill(list, listed().map(line)));
    }

    function choose(item) {
      if (!item) return;
      const hadFocus = list.contains(document.activeElement);
      viewer.remember({ item: (chosen = item).id });
      draw();
      reader.open(item);
      const button = list.querySelector('[aria-expanded="true"]');
      if (hadFocus) button.focus({ preventScroll: true });
      requestAnimationFrame(() => viewer.reveal(button.parentElement, list));
    }

    const move = (by) => () => choose(listed()[listed().indexOf(chosen) + by]);
    screen.keys([
      ["j", "Next item", move(1)],
      ["k", "Previous item", move(-1)],
      ["q", "Next quote", nextQuote],
    ]);
    choose(chosen);
    return [warnings(shown.data), h(".grading.fills", h("section.card.rubric", filters, list), reader.element)];
  }

  /** For the review screen. It leaves labels out, so that they do not sway the reviewer. */
  function evidence(shown, id, screen) {
    const [labelled, reader] = [shown.data.items.find((each) => each.id === id), judge.reader(shown, screen)];
    const item = { ...labelled, quotes: labelled.quotes.filter((quote) => quote.role !== "cited") };
    screen.keys([["q", "Next quote", nextQuote]]);
    reader.open(item);
    return [h(".in-review", grounds(shown, item, reader)), reader.element];
  }

  viewer.part({ name: "Verdicts", overview, evidence });
}
