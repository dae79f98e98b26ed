// One step: each request's answers beside what the model read, and what became of the state.
"use strict";
{
  const { h, fill, tree, format, notice, cutNote } = viewer;

  const namesIn = (value) => value?.fields?.flatMap(([name, each]) => [name, ...namesIn(each)]) ?? [];

  /** Marks an entry of a view, and scrolls to it. */
  function point(box, name) {
    const find = () => [...box.querySelectorAll("dt")].find((each) => each.textContent === name)?.parentElement;
    while (!find() && box.querySelector(".tree > .more")) box.querySelector(".tree > .more").click();
    box.querySelector(".pointed")?.classList.remove("pointed");
    find()?.classList.add("pointed");
    if (find()) viewer.reveal(find(), box);
  }

  /** With `points`, the view opens at the first entry that an answer chose. */
  function request({ view, questions, cuts, error, cached, tokens, seconds }, question, points) {
    const cost = cached ? "from the cache" : error ? "failed" : `${format.counted(tokens, "token")} · ${format.seconds(seconds)}`;
    const [box, names] = [h(".view", { tabindex: 0 }, tree(view)), new Set(namesIn(view))];
    const show = (name) => () => (point(box, name), box.scrollIntoView({ block: "nearest" }));
    const pointer = (name) => (names.has(name) ? h("button.pointer", { title: "Show in what the model read", onclick: show(name) }, name) : null);
    const picked = points && questions.flatMap((each) => each.options).find(({ key, chosen }) => chosen && names.has(key));
    if (picked) requestAnimationFrame(() => point(box, picked.key));
    return h(
      "article.card.request",
      viewer.gradually(h(".asked"), [...(error ? [null] : []), ...questions], (each) => (each ? question(each, pointer) : notice(error, "bad")), 30),
      h(".beside", h(".read", h("header", h("h3", "What the model read"), h("span", cost)), cuts.map((cut) => cutNote(cut)), box)),
    );
  }

  function settled(questions, question) {
    const title = questions.every(({ options }) => options.length === 1) ? "Taken without a request" : "Decided in rounds";
    return h("article.card.settled", h("h3", title), questions.map((each) => question(each)));
  }

  function change({ path, removed, added }) {
    const side = (kind, sign, value) => value !== undefined && h(kind, h("span.sign", sign), h("", tree(value)));
    return h("li", h("code", path), h(".sides", side("del", "−", removed), side("ins", "+", added)));
  }

  function stateCard(shown, number, changes) {
    const whole = h("");
    const load = async () => fill(whole, await shown.read(`state-${number}`).then(tree, viewer.failure));
    return h(
      "article.card.changes",
      h("h3", "What changed in the state"),
      changes.length ? viewer.gradually(h("ul"), changes, change, 40) : h("p.quiet", "Nothing."),
      !viewer.exported && h("details", { ontoggle: load }, h("summary", "The whole state after this step"), whole),
    );
  }

  const questionsOf = (step) => [...step.requests.flatMap((each) => each.questions), ...step.settled];
  const decisions = (step) => new Map(questionsOf(step).map(({ id, options }) => [id, options.find((each) => each.chosen)?.key]));

  /** `only` narrows it to the requests with a question whose id starts so. `other` is the same step of another run. */
  function stepView(shown, number, step, { only, other } = {}) {
    const [ours, theirs] = [decisions(step), other && decisions(other)];
    const differs = ({ id }) => Boolean(theirs?.has(id)) && ours.get(id) !== theirs.get(id);
    const notes = (each) => ({ differs: differs(each), isAlone: theirs?.has(each.id) === false, cut: step.cuts.find(({ what }) => what === each.id) });
    const question = (each, pointer) => viewer.question(each, { ...notes(each), pointer });
    const narrowed = (questions) => questions.filter(({ id }) => !only || id.startsWith(only)).sort((a, b) => differs(b) - differs(a));
    const requests = step.requests.map((each) => ({ ...each, questions: narrowed(each.questions) })).filter((each) => each.questions.length);
    requests.sort((a, b) => b.questions.some(differs) - a.questions.some(differs));
    const figure = "part" in step && viewer.drawn("step", shown, { number, data: step.part, questions: questionsOf(step) });
    const cards = h(
      ".cards",
      notice(step.notice),
      step.cuts.filter(({ what }) => !ours.has(what)).map((cut) => cutNote(cut)),
      narrowed(step.settled).length > 0 && settled(narrowed(step.settled), question),
      !narrowed(questionsOf(step)).length && viewer.empty(only ? `Nothing was asked about ${only} in this step.` : "No request was recorded."),
      requests.length > 0 && viewer.gradually(h(".cards"), requests, (each) => request(each, question, !other), 8),
      step.changes && stateCard(shown, number, step.changes),
    );
    return h(".step", h(".layout", { class: figure && "with-figure" }, figure && h("figure", figure), cards));
  }

  viewer.stepView = stepView;
}
