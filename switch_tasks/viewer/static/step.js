// One step: each request's answers beside what the model read, and what became of the state.
"use strict";
{
  const { h, fill, icon, tree, format, notice } = viewer;

  const cutNote = ({ what, dropped, unit }) =>
    h("p.cut", icon("cut"), h("span", `Cut: ${format.number(dropped)} ${unit} of `, h("code", what)));

  function request({ view, questions, cuts, error, cached, tokens, seconds }, question) {
    const cost = cached ? "from the cache" : error ? "failed" : `${format.counted(tokens, "token")} · ${format.seconds(seconds)}`;
    return h(
      "article.card.request",
      viewer.gradually(h(".asked"), [...(error ? [null] : []), ...questions], (each) => (each ? question(each) : notice(error, "bad")), 30),
      h(".read", h("header", h("h3", "What the model read"), h("span", cost)), cuts.map(cutNote), h(".view", { tabindex: 0 }, tree(view))),
    );
  }

  function settled(questions, question) {
    const title = questions.every(({ options }) => options.length === 1) ? "Taken without a request" : "Decided in rounds";
    return h("article.card.settled", h("h3", title), questions.map(question));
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
    const differs = ({ id }) => Boolean(theirs) && ours.get(id) !== theirs.get(id);
    const question = (each) => viewer.question(each, differs(each));
    const narrowed = (questions) => questions.filter(({ id }) => !only || id.startsWith(only));
    const requests = step.requests.map((each) => ({ ...each, questions: narrowed(each.questions) })).filter((each) => each.questions.length);
    requests.sort((a, b) => b.questions.some(differs) - a.questions.some(differs));
    const figure = "part" in step && viewer.drawn("step", shown, { number, data: step.part, questions: questionsOf(step) });
    const cards = h(
      ".cards",
      notice(step.notice),
      step.cuts.map(cutNote),
      narrowed(step.settled).length > 0 && settled(narrowed(step.settled), question),
      !narrowed(questionsOf(step)).length && viewer.empty(only ? `Nothing was asked about ${only} in this step.` : "No request was recorded."),
      requests.length > 0 && viewer.gradually(h(".cards"), requests, (each) => request(each, question), 8),
      step.changes && stateCard(shown, number, step.changes),
    );
    return h(".step", h(".layout", { class: figure && "with-figure" }, figure && h("figure", figure), cards));
  }

  viewer.stepView = stepView;
}
