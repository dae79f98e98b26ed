// The review screen: one decision at a time beside its evidence, for a person to confirm or correct.
"use strict";
{
  const { h, fill, format, badge } = viewer;

  const saidBadge = ({ said, answer }) => said != null && (said === answer ? badge("good", "confirmed") : badge("accent", `corrected to ${said}`));

  /** A button for each word. Pressing the pressed one withdraws it. */
  function reviewButtons(entry, say, numbered) {
    const button = (word, place) => {
      const onclick = () => say(entry.said === word ? null : word);
      const label = word === entry.answer ? `Confirm ${word}` : `${entry.answer ? "Correct to" : "Mark"} ${word}`;
      return h("button", { "aria-pressed": entry.said === word, onclick }, numbered && h("kbd", String(place + 1)), label);
    };
    return h(".buttons.say", entry.words.map(button));
  }

  function tally({ total, all, sample }) {
    const of = (part, whole) => `${format.number(part)} of ${format.number(whole)}`;
    return viewer.facts(
      h("b", `${of(all.reviewed, total)} reviewed`),
      `${format.number(all.corrected)} corrected`,
      sample.reviewed > 0 && `${of(sample.corrected, sample.reviewed)} sampled confident ones were wrong`,
    );
  }

  function count(queue, entry, by) {
    for (const counts of entry.said == null ? [] : entry.sampled ? [queue.all, queue.sample] : [queue.all]) {
      counts.reviewed += by;
      counts.corrected += by * (entry.said !== entry.answer);
    }
  }

  /** No percentage, which would be taken for the chance that the answer is right. */
  const sureness = ({ confidence }) => h("span", { title: `${confidence.toFixed(2)}, where 0 is a toss-up and 1 is certain` }, "confidence ", viewer.bar(confidence));

  const why = (entry) => (entry.sampled ? badge("", "random sample") : badge("warn", entry.answer ? "unsure" : "undecided"));

  viewer.screens.review = async (screen) => {
    const queue = await viewer.get(`${screen.run}/review`);
    const { entries } = queue;
    const [facts, list, panel, evidence] = [h(""), h("ol.card.queue", { "aria-label": "Decisions to review" }), h(".card.decision"), h(".exhibit")];
    const title = h("header.title", h("", h("h1", "Review"), facts), h("p.quiet", "Least certain first, with confident ones drawn at random in between."));
    if (!entries.length) return [title, viewer.empty("No case has ended with anything to review.")];
    let [at, shown, busy] = [0, null, false];

    const line = (entry, place) => {
      const where = h("small", h("bdi", entry.case), " · ", h("bdi", entry.item));
      return h("li", h("button", { "aria-current": place === at, onclick: () => go(place) }, h("span.line", entry.text), h("span.under", where, saidBadge(entry) || why(entry))));
    };

    const open = viewer.latest(
      async (entry) => [await viewer.openCase(screen.runs, screen.run, entry.case), entry],
      (opened) => {
        if (!Array.isArray(opened)) return fill(panel, opened), fill(evidence);
        const entry = opened[1];
        shown = opened[0];
        const answer = entry.answer ? ["The model said ", h("b", entry.answer)] : "The model could not decide";
        const about = viewer.facts(h("a", { href: shown.link({ item: entry.item }) }, entry.case), h("code", entry.item), answer, entry.answer && sureness(entry));
        viewer.keepingFocus(panel, "button", () => fill(panel, h("", about, h("h2", { dir: "auto" }, entry.text)), reviewButtons(entry, say, true)));
        fill(evidence, viewer.notice(shown.stale), viewer.drawn("evidence", shown, entry.item, screen) ?? h(".card.padded", viewer.tree(shown.outcome)));
      },
    );

    async function go(place) {
      [at, shown] = [Math.max(0, Math.min(entries.length - 1, place)), null];
      fill(facts, tally(queue));
      viewer.keepingFocus(list, "button", () => fill(list, entries.map(line)));
      await open(entries[at]);
      requestAnimationFrame(() => viewer.reveal(list.children[at], list));
    }

    async function say(word) {
      const entry = entries[at];
      if (!shown || busy || word === undefined) return; // Nobody may judge what is not on the screen yet.
      busy = true;
      count(queue, entry, -1);
      const failure = await shown.say(entry, word).catch((error) => error);
      count(queue, entry, 1);
      busy = false;
      if (failure) return viewer.toast(`Not saved. ${failure.message}`);
      const next = [...entries.slice(at), ...entries].find((each) => each.said == null);
      if (!next && queue.all.reviewed < queue.total) return viewer.redraw();
      if (entry === entries[at]) await go(next ? entries.indexOf(next) : at);
    }

    screen.keys([
      ["j", "Next decision", () => go(at + 1)],
      ["k", "Previous decision", () => go(at - 1)],
      ["c", "Confirm the model's answer", () => say(entries[at].answer ?? undefined)],
      ...entries[0].words.slice(0, 9).map((word, place) => [String(place + 1), `Say ${word}`, () => say(entries[at].words[place])]),
      ["x", "Withdraw what you said", () => say(null)],
    ]);
    await go(entries.findIndex((entry) => entry.said == null));
    return [title, h(".review.fills", list, h(".reviewed", panel, evidence))];
  };

  Object.assign(viewer, { reviewButtons, saidBadge });
}
