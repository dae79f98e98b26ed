// The case screen: its outcome, and its steps one at a time.
"use strict";
{
  const { h, fill, icon, format, notice } = viewer;

  function heading(screen, shown, tabs, onSteps) {
    const { run } = screen;
    const facts = h("");
    function describe() {
      const { row } = shown;
      const used = row.steps != null && [format.counted(row.requests, "request"), format.counted(row.tokens, "token"), `cost ${format.dollars(row.cost)}`];
      const others = run.candidates.length > 1 && h("a", { href: viewer.link({ view: "task", run: run.key, task: shown.task }) }, "All answers to this task");
      fill(facts, viewer.facts(viewer.status(row.status), row.status !== "failed" && row.outcome && h("b", row.outcome), ...(used || []), others));
    }
    (shown.onreview = describe)();
    const all = { address: viewer.link({ view: "run", run: run.key }), routes: () => run.cases.map((id) => ({ run: run.key, case: id })) };
    const kept = () => ({ step: onSteps && viewer.draws("overview", shown) ? 1 : null, show: viewer.route().show });
    const buttons = viewer.neighbours(screen, (route) => `${route.view}/${route.run ?? 0}/${route.case}`, all, { kept });
    return h("header.title", h("", h("h1", h("bdi", shown.id)), facts), h(".buttons", tabs, buttons));
  }

  function forkDialog(shown, number) {
    const command = `${shown.fork[0]} ${number - 1} ${shown.fork[1]}-${number}`;
    const kept = number > 1 ? `keeps the first ${number > 2 ? `${number - 1} steps` : "step"}, then asks` : "asks";
    viewer.dialog(
      `Fork from step ${number}`,
      h("p", `This ${kept} step ${number} again and goes on in a new run. Change --model to try another model.`),
      h("pre.command", command),
      h("button.primary", { onclick: () => viewer.copy(command), autofocus: true }, "Copy the command"),
    );
  }

  async function steps(screen, shown) {
    const { only } = screen.route;
    const body = h("");
    const draw = async (number) => viewer.stepView(shown, number, await shown.read(`step-${number}`), { only });
    const fork = () => forkDialog(shown, player.number());
    const actions = h("button", { onclick: fork }, icon("fork"), "Fork");
    const player = viewer.player(screen, shown.steps, viewer.latest(draw, (view) => fill(body, view)), { actions });
    screen.keys([["f", "Fork from this step", fork]]);
    await player.go(screen.route.step);
    const everything = () => (location.hash = shown.link({ step: player.number() }));
    const narrowing = only && h("p.narrowed", "Only the questions that start with ", h("code", only), " ", viewer.more("Show all", everything));
    return { elements: [player.element, narrowing, body], player };
  }

  function outcome(screen, shown) {
    if (viewer.draws("overview", shown)) return viewer.drawn("overview", shown, screen);
    if (shown.outcome) return h("article.card.padded", viewer.tree(shown.outcome));
    return viewer.empty(shown.row.status === "failed" ? "A failed case has no outcome." : "This case has no outcome yet.");
  }

  /** Until it is done, a case may gain steps or be tried again. The reader is moved on only if already at the last step. */
  function follow(screen, shown, player, grown) {
    const changed = (latest) => {
      const wasLast = player?.number() === shown.steps.length;
      if (latest.row.status !== shown.row.status || !latest.steps.length !== !shown.steps.length) {
        if (wasLast) viewer.remember({ step: latest.steps.length });
        return viewer.redraw();
      }
      shown.update(latest);
      if (!player) return grown();
      player.grow(latest.steps);
      if (wasLast) player.go(latest.steps.length);
    };
    viewer.follow(() => shown.read("case"), shown.whole, changed, screen.signal);
  }

  viewer.screens.case = async (screen) => {
    const shown = await viewer.openCase(screen.run, screen.route.case);
    const { step, tab } = screen.route;
    const opensOnOutcome = tab === "outcome" || (viewer.draws("overview", shown) && shown.outcome);
    const onSteps = shown.steps.length > 0 && (step !== undefined || !opensOnOutcome);
    const [toOutcome, toSteps] = [shown.link({ tab: "outcome" }), shown.link({ step: 1 })];
    const tabs = shown.steps.length > 0 && h(
      "nav.tabs",
      { "aria-label": "This case" },
      h("a", { href: toOutcome, "aria-current": !onSteps }, viewer.overviewName()),
      h("a", { href: toSteps, "aria-current": onSteps }, "Steps"),
    );
    if (tabs) screen.keys([["s", onSteps ? viewer.overviewName() : "Steps", () => (location.hash = onSteps ? toOutcome : toSteps)]]);
    const { elements, player } = onSteps ? await steps(screen, shown) : { elements: outcome(screen, shown) };
    const growing = shown.row.status !== "done" && !shown.outcome && h(".growing", elements);
    if (shown.row.status !== "done") follow(screen, shown, player, () => growing && fill(growing, outcome(screen, shown)));
    return [
      heading(screen, shown, tabs, onSteps),
      notice(shown.row.status === "failed" && shown.row.outcome, "bad"),
      [screen.run.notice, shown.stale, shown.notice, ...shown.faults].map((text) => notice(text)),
      growing || elements,
    ];
  };
}
