// The rubric with its verdicts. Choosing an item opens its evidence in the reader.
"use strict";
{
  const { h, fill, icon, badge, format, notice, judge } = viewer;
  const LOOKS = { met: ["good", "check"], partial: ["warn", "half"], unmet: ["bad", "cross"], "not applicable": ["", "dash"], undecided: ["warn", "dash"] };
  const ROLES = { evidence: "Evidence", also: "Runners-up", nearest: "Nearest", cited: "Label cites" };

  const percent = (share) => (share > 0 && share < 0.1 ? `${(share * 100).toFixed(1)}%` : format.percent(share));
  const entryOf = (shown, item) => shown.review.find((entry) => entry.item === item.id);
  const labelled = (shown, item) => ({ ...entryOf(shown, item), label: item.label });
  const disagrees = (shown, item) => viewer.disagrees(labelled(shown, item));

  /** Meeting a penalty is bad, so its colours are the other way round. */
  function tone({ verdict, weight }) {
    const usual = LOOKS[verdict][0];
    return (weight < 0 && { good: "bad", bad: "good" }[usual]) || usual;
  }

  function summary(shown, item, isOpen, onclick) {
    const { verdict, weight, level, p } = item;
    const degree = level != null ? h("span", `level ${entryOf(shown, item).answer}`) : ["met", "unmet"].includes(verdict) && h("span", { title: "The probability that it is met" }, `p ${p.toFixed(2)}`);
    const marks = [item.doubtful && badge("warn", "in doubt"), item.answerers.some((each) => each.escalated) && badge("accent", "escalated"), viewer.labelBadge(labelled(shown, item))];
    return h(
      "button.summary",
      { "aria-expanded": isOpen, onclick },
      h("span.seal", icon(LOOKS[verdict][1])),
      h("span.criterion", { dir: "auto" }, item.criterion),
      h("span.under", h("b", verdict), degree, h("span", weight < 0 ? `penalty ${-weight}` : `weight ${weight}`), h("span.marks", marks)),
    );
  }

  function scale({ levels, level }) {
    const rung = ({ score, label, description }) => h("li", { "aria-current": score === level }, h("b", String(score)), h("span", { dir: "auto" }, label && label !== description && `${label}: `, description));
    return h("ol.scale", levels.toReversed().map(rung));
  }

  function answerer({ model, escalated, stated, count }) {
    const who = model && h("span", h(escalated ? "b" : "span", model), ` (${format.counted(count, "question")})`);
    return h("span.answerer", who, viewer.answerer({ stated }));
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
    const line = (term, content, kind) => content && h("", { class: kind }, h("dt", term), h("dd", { dir: "auto" }, content));
    return h(
      "dl.grounds",
      line("Applies if", item.applies_if),
      line("Guidance", item.guidance, "guidance"),
      line("Scale", item.levels?.length > 0 && scale(item), "levels"),
      line("Why", item.reason),
      quotes(item, reader),
      line("Read", `${percent(item.share_read)} of the answer`),
      line("Answered by", item.answerers.length > 0 && item.answerers.map(answerer), "apart"),
      line("Steps", item.moves.length > 0 && item.moves.map(move), "apart"),
    );
  }

  function warnings({ labelsFault, unreadable, planted, left_out, notes }) {
    const fault = ({ file, part, reason }) => `${[file, part].filter(Boolean).join(", ")}: ${reason}`;
    const aimed = planted.map(({ file, page, quote }) => `${judge.place({ name: file, page })}: “${quote}”`);
    return [
      notice(labelsFault),
      viewer.listed("Notes", notes),
      viewer.listed("Could not be read", unreadable.map(fault)),
      viewer.listed("Left out", left_out.map(fault)),
      viewer.listed("Text addressed to the grader, set apart", aimed),
    ];
  }

  function overview(shown, screen) {
    if (!shown.data) return viewer.empty("This case has no verdicts.");
    const { items } = shown.data;
    const [reader, list, filters] = [judge.reader(shown, screen), h("ol.verdicts"), h("header")];
    const groups = { all: () => true, disagree: (item) => disagrees(shown, item), "in doubt": (item) => item.doubtful };
    for (const verdict in LOOKS) groups[verdict] = (item) => item.verdict === verdict;
    let group = Object.hasOwn(groups, screen.route.show ?? "") ? screen.route.show : "all";
    const listed = () => items.filter((item) => groups[group](item));
    let chosen = items.find((item) => item.id === screen.route.item) ?? listed().find(groups.disagree) ?? listed()[0] ?? items[0];

    function line(item) {
      const entry = entryOf(shown, item);
      const say = (word) => shown.say(entry, word).catch(viewer.notSaved).then(draw);
      const detail = item === chosen && h(".detail", grounds(shown, item, reader), shown.canReview && viewer.reviewButtons(entry, say));
      return h("li", { class: `${tone(item)} ${disagrees(shown, item) ? "disagrees" : ""}` }, summary(shown, item, item === chosen, () => choose(item)), detail);
    }

    function draw() {
      const counts = Object.entries(groups).map(([name, test]) => [name, items.filter(test).length]);
      const choices = counts.filter(([name, count]) => count || name === group).map(([name, count]) => [name, [name, h("small", String(count))]]);
      viewer.keepingFocus(filters, "button", () => fill(filters, viewer.chips("Show only", choices, group, (name) => (viewer.remember({ show: (group = name) }), draw()))));
      viewer.keepingFocus(list, "button", () => fill(list, listed().map(line)));
    }

    function choose(item) {
      if (!item) return;
      const hadFocus = list.contains(document.activeElement);
      viewer.remember({ item: (chosen = item).id });
      draw();
      reader.open(item);
      const button = list.querySelector('[aria-expanded="true"]');
      if (hadFocus) button?.focus({ preventScroll: true });
      if (button) requestAnimationFrame(() => viewer.reveal(button.parentElement, list));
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

  /** For a review, and for answers side by side. It leaves labels out, so that they do not sway the reviewer. */
  function evidence(shown, id, screen) {
    const [whole, reader] = [shown.data.items.find((each) => each.id === id), judge.reader(shown, screen)];
    const item = { ...whole, quotes: whole.quotes.filter((quote) => quote.role !== "cited") };
    screen.keys([["q", "Next quote", nextQuote]]);
    reader.open(item);
    return [h(".in-review", grounds(shown, item, reader)), reader.element];
  }

  viewer.part({ name: "Verdicts", overview, evidence, task: judge.shared });
}
