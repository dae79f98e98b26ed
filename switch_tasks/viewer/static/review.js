// The review screen: one decision at a time beside its evidence, for a person to confirm or correct.
"use strict";
{
  const { h, fill, format, badge, saidBadge } = viewer;
  const CONFIDENT = 0.8; // For a yes or no, a probability above 0.9 or below 0.1.
  const SAMPLE_EVERY = 5;
  const DOUBLE_CLICK = 400;
  const LISTED = 100;

  const isSampled = (entry) => entry.confidence > CONFIDENT;

  /** The same number for the same text, and as good as random otherwise. */
  function lot(text) {
    let hash = 0x811c9dc5;
    for (let place = 0; place < text.length; place++) hash = Math.imul(hash ^ (hash >>> 15) ^ text.charCodeAt(place), 0x2c1b3c6d);
    return hash;
  }

  /** Least certain first. Confident ones are mixed in at random, as no other order would find their errors. */
  function ordered(entries, seed) {
    const unsure = entries.filter((entry) => !isSampled(entry)).sort((a, b) => a.confidence - b.confidence);
    const lots = entries.filter(isSampled).map((entry) => ({ entry, lot: lot(`${entry.case}/${entry.item}/${seed}`) }));
    const confident = lots.sort((a, b) => a.lot - b.lot).map(({ entry }) => entry);
    let [doubts, samples] = [0, 0];
    const isSample = (place) => doubts === unsure.length || (place % SAMPLE_EVERY === SAMPLE_EVERY - 1 && samples < confident.length);
    return entries.map((_, place) => (isSample(place) ? confident[samples++] : unsure[doubts++]));
  }

  /** A double click or a held key is one decision. Its echo would fall on whatever is shown next. */
  function decisionButton(decide, attributes, ...content) {
    function onclick({ detail }) {
      if (detail > 1) return;
      document.body.classList.add("just-decided"); // Not every device counts its clicks.
      setTimeout(() => document.body.classList.remove("just-decided"), DOUBLE_CLICK);
      decide();
    }
    const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
    return h("button.decides", { onclick, onkeydown, ...attributes }, content);
  }

  /** A button for each word, and one that withdraws what was said. */
  function reviewButtons(entry, say, numbered) {
    const button = (word, place) => {
      const label = word === entry.answer ? `Confirm ${word}` : `${entry.answer ? "Correct to" : "Mark"} ${word}`;
      return decisionButton(() => say(word), { "aria-pressed": entry.said === word }, numbered && place < 9 && h("kbd", String(place + 1)), label);
    };
    return h(".buttons.say", entry.words.map(button), entry.said != null && decisionButton(() => say(null), {}, "Withdraw"));
  }

  function tally(entries) {
    const of = (part, whole) => `${format.number(part.length)} of ${format.number(whole.length)}`;
    const reviewed = entries.filter((entry) => entry.said != null);
    const corrected = reviewed.filter((entry) => entry.said !== entry.answer);
    return viewer.facts(
      h("b", `${of(reviewed, entries)} reviewed`),
      `${format.number(corrected.length)} corrected`,
      reviewed.some(isSampled) && `${of(corrected.filter(isSampled), reviewed.filter(isSampled))} sampled confident ones were wrong`,
    );
  }

  function scope({ run, route }) {
    const filters = viewer.filtersIn(route);
    if (!Object.keys(filters).length) return h("p.quiet", "Least certain first, with confident ones drawn at random in between.");
    const list = h("a", { href: viewer.link({ view: "verdicts", run: run.key, ...filters }) }, Object.values(filters).join(" · "));
    return viewer.facts(["Only: ", list], h("a", { href: viewer.link({ view: "review", run: run.key }) }, "Review all"));
  }

  const why = (entry) => (isSampled(entry) ? badge("", "random sample") : badge("warn", entry.answer ? "unsure" : "undecided"));

  viewer.screens.review = async (screen) => {
    const { verdicts, faults } = await viewer.chosenVerdicts(screen);
    const entries = ordered(verdicts.filter((each) => each.confidence != null), screen.run.id);
    const [facts, undoing, panel, evidence] = [h(""), h(""), h(".card.decision"), h(".exhibit")];
    const list = h("ol.card.queue", { "aria-label": "Decisions to review" });
    const title = [h("header.title", h("", h("h1", "Review"), facts), undoing, scope(screen)), viewer.faults(faults)];
    if (!entries.length) return [title, viewer.empty("There is nothing to review here.")];
    const history = (screen.memory.history ??= []);
    const placeOf = (other) => entries.findIndex((entry) => entry.case === other.case && entry.item === other.item);
    let [at, shown, busy] = [0, null, false];

    function line(entry, place) {
      const where = h("small", h("bdi", entry.case), " · ", h("bdi", entry.item));
      return h("li", h("button", { "aria-current": place === at, onclick: () => go(place) }, h("span.line", entry.text), h("span.under", where, saidBadge(entry) || why(entry))));
    }

    /** The stretch of the queue around the decision at hand. */
    function lines() {
      const start = Math.max(0, (Math.round(at / LISTED) - 1) * LISTED);
      const end = Math.min(entries.length, start + 2 * LISTED);
      const beyond = (count, word, place) => count > 0 && h("li", h("button.quiet", { onclick: () => go(place) }, `${format.number(count)} ${word}`));
      return [beyond(start, "earlier", start - 1), entries.slice(start, end).map((entry, n) => line(entry, start + n)), beyond(entries.length - end, "later", end)];
    }

    /** The case tells what is stored now, which another tab may have changed. */
    async function load(entry) {
      const opened = await viewer.openCase(screen.run, entry.case);
      const stored = opened.review.find(({ item }) => item === entry.item);
      if (!stored) throw new Error(`The case ${entry.case} has changed. Reload the page.`);
      return [opened, Object.assign(entry, stored)];
    }

    const open = viewer.latest(load, (loaded) => {
      if (!Array.isArray(loaded)) return fill(panel, loaded), fill(evidence);
      const entry = loaded[1];
      shown = loaded[0];
      const answer = entry.answer ? ["The model said ", h("b", entry.answer)] : "The model could not decide";
      const about = viewer.facts(h("a", { href: shown.link({ item: entry.item }) }, entry.case), h("code", entry.item), answer, entry.answer && ["confidence ", viewer.sureness(entry)]);
      viewer.keepingFocus(panel, "button", () => fill(panel, h("", about, h("h2", { dir: "auto" }, entry.text)), reviewButtons(entry, say, true)));
      fill(evidence, viewer.notice(shown.stale), viewer.drawn("evidence", shown, entry.item, screen) ?? h(".card.padded", viewer.tree(shown.outcome)));
      screen.keys(entry.words.slice(0, 9).map((word, place) => [String(place + 1), `Say ${word}`, once(() => say(entries[at].words[place]))]));
    });

    async function go(place) {
      if (screen.signal.aborted) return;
      [at, shown] = [Math.max(0, Math.min(entries.length - 1, place)), null];
      viewer.remember({ at: entries[at].case, item: entries[at].item });
      await open(entries[at]);
      const last = history.at(-1);
      fill(facts, tally(entries));
      fill(undoing, last && decisionButton(undo, { title: last.text }, h("kbd", "z"), last.word == null ? "Undo the withdrawal" : `Undo “${last.word}”`));
      viewer.keepingFocus(list, "button", () => fill(list, lines()));
      requestAnimationFrame(() => viewer.reveal(list.querySelector('[aria-current="true"]'), list));
    }

    /** Resolves to whether `save` did. One thing is saved at a time. */
    async function saving(save) {
      busy = true;
      return save().then(() => true, viewer.notSaved).finally(() => (busy = false));
    }

    async function say(word) {
      const [entry, was] = [entries[at], entries[at].said];
      if (!shown || busy || word === undefined) return; // Nobody may judge what is not on the screen yet.
      const isSaved = await saving(() => shown.say(entry, word));
      if (isSaved && word !== was) history.push({ case: entry.case, item: entry.item, text: entry.text, word, was });
      const next = isSaved && word !== null && [...entries.slice(at), ...entries].find((each) => each.said == null);
      if (entry === entries[at]) await go(next ? entries.indexOf(next) : at);
    }

    async function undo() {
      if (busy || !history.length) return;
      const last = history.pop();
      const save = async () => (await viewer.openCase(screen.run, last.case)).say({ item: last.item, said: last.word }, last.was);
      await saving(save);
      await go(placeOf(last) < 0 ? at : placeOf(last));
    }

    const once = (act) => (event) => event.repeat || act();
    screen.keys([
      ["j", "Next decision", () => go(at + 1)],
      ["k", "Previous decision", () => go(at - 1)],
      ["c", "Confirm the model's answer", once(() => say(entries[at].answer ?? undefined))],
      ["x", "Withdraw what you said of this one", once(() => say(null))],
      ["z", "Undo what you said last", once(undo)],
      ["u", "Back to the list", () => (location.hash = viewer.lastList?.address ?? viewer.link({ view: "verdicts", run: screen.run.key }))],
    ]);
    const leftAt = placeOf({ case: screen.route.at, item: screen.route.item });
    await go(leftAt < 0 ? entries.findIndex((entry) => entry.said == null) : leftAt);
    return [title, h(".review.fills", list, h(".reviewed", panel, evidence))];
  };

  Object.assign(viewer, { reviewButtons, notSaved: (error) => void viewer.toast(`Not saved. ${error.message}`) });
}
