// One task: every candidate's verdicts in a grid, over their answers side by side.
"use strict";
{
  const { h, fill, link } = viewer;
  const AT_FIRST = 3;

  /** A text that a rubric repeats is numbered. */
  function byText(verdicts) {
    const alike = [...Map.groupBy(verdicts, ({ text }) => text)];
    return new Map(alike.flatMap(([text, each]) => each.map((verdict, place) => [place ? `${text} (${place + 1})` : text, verdict])));
  }

  viewer.screens.task = async (screen) => {
    const { run, route } = screen;
    const { rows } = await viewer.getLarge(`${run.key}/table`);
    const entrants = rows.filter((row) => row.task === route.task);
    if (!entrants.length) throw new Error(`The run ${run.name} has no task ${route.task}.`);
    const cases = await Promise.all(entrants.map((row) => viewer.openCase(run, row.id).catch((error) => ({ id: row.id, row, verdicts: [], error }))));
    const name = (shown) => entrants[cases.indexOf(shown)].candidate ?? shown.id;
    const title = (shown) => h("bdi", cases.some((other) => other !== shown && name(other) === name(shown)) ? shown.id : name(shown));
    const verdicts = new Map(cases.map((shown) => [shown, byText(shown.verdicts)]));
    const texts = [...new Set([...verdicts.values()].flatMap((each) => [...each.keys()]))];
    const verdictOf = (shown, text) => verdicts.get(shown).get(text);
    const differs = (text) => new Set(cases.map((shown) => verdictOf(shown, text)?.verdict).filter(Boolean)).size > 1;
    const [grid, answers] = [h("table.cases.grid"), h(".answers")];
    const withoutKeys = { ...screen, keys: () => {} }; // With several documents open, a key could mean any.
    const open = new Set(cases.slice(0, AT_FIRST));
    let chosen = texts.includes(route.criterion) ? route.criterion : (texts.find(differs) ?? texts[0]);

    function heading(shown) {
      const onchange = () => (open.delete(shown) || open.add(shown), draw());
      const toggle = h("input", { type: "checkbox", checked: open.has(shown), title: "Show its answer", onchange });
      return h("th", { scope: "col" }, h("label", toggle, title(shown)), shown.row.value == null ? viewer.status(shown.row.status) : viewer.share(shown.row.value));
    }

    function line(text) {
      const cell = (shown) => h("td", verdictOf(shown, text) && viewer.verdictCell(verdictOf(shown, text)));
      const criterion = h("td.sentence", h("button.more", { dir: "auto" }, text));
      return h("tr", { "aria-current": text === chosen, class: differs(text) && "differs", onclick: () => choose(text) }, criterion, cases.map(cell));
    }

    function answer(shown) {
      const verdict = verdictOf(shown, chosen);
      const head = h("header", h("a", { href: link({ run: run.key, case: shown.id, item: verdict?.item }) }, title(shown)), verdict && viewer.verdictCell(verdict));
      if (!verdict) return h("section", head, viewer.empty(shown.error?.message ?? (shown.row.status === "failed" ? shown.row.outcome : "It has no verdict on this.")));
      return h("section", head, viewer.notice(shown.stale), viewer.drawn("evidence", shown, verdict.item, withoutKeys) ?? h(".card.padded", viewer.tree(shown.outcome)));
    }

    function draw() {
      viewer.keepingFocus(grid, "button, input", () => fill(grid, h("thead", h("tr", h("th", "Criterion"), cases.map(heading))), h("tbody", texts.map(line))));
      fill(answers, cases.filter((shown) => open.has(shown)).map(answer));
    }

    function choose(text) {
      if (text === undefined) return;
      viewer.remember({ criterion: (chosen = text) });
      draw();
      viewer.reveal(grid.querySelector('[aria-current="true"]'), grid.parentElement);
    }

    const move = (by) => () => choose(texts[texts.indexOf(chosen) + by]);
    screen.keys([
      ["j", "Next criterion", move(1)],
      ["k", "Previous criterion", move(-1)],
    ]);
    const all = { address: link({ view: "tasks", run: run.key }), routes: () => rows.map((row) => ({ view: "task", run: run.key, task: row.task })) };
    const buttons = viewer.neighbours(screen, (each) => each.view === "task" && `${each.run ?? 0}/${each.task}`, all, { noun: "task" });
    draw();
    const graded = cases.find((shown) => shown.outcome);
    const facts = viewer.facts(viewer.format.counted(cases.length, "answer"), `they differ on ${texts.filter(differs).length} of ${texts.length} criteria`);
    return [h("header.title", h("", h("h1", h("bdi", route.task)), facts), h(".buttons", buttons)), graded && viewer.drawn("task", graded), h(".card.scrolls.short", grid), answers];
  };

  /** A row for each task, with a column for each candidate's mean over its repeats. */
  function describe(run) {
    const values = (rows) => rows.map((row) => row.value).filter((value) => value != null);
    const mean = (rows = []) => (values(rows).length ? values(rows).reduce((a, b) => a + b) / values(rows).length : null);
    const means = (task) => [...task.byCandidate.values()].map(mean).filter((each) => each != null);
    const spread = (task) => (means(task).length > 1 ? Math.max(...means(task)) - Math.min(...means(task)) : null);
    const cell = (rows) => rows && (mean(rows) == null ? viewer.status(rows[0].status) : viewer.share(mean(rows)));
    const column = (name) => ({ name, class: "number", value: (task) => mean(task.byCandidate.get(name)), cell: (task) => cell(task.byCandidate.get(name)) });
    return {
      route: ({ task }) => ({ view: "task", run: run.key, task }),
      columns: [
        { name: "Task", class: "name", value: ({ task }) => task },
        ...run.candidates.map(column),
        { name: "Best − worst", class: "number minor", value: spread, cell: (task) => viewer.format.percent(spread(task)) },
      ],
      groups: [
        ["differ", (task) => spread(task) > 0],
        ["incomplete", (task) => means(task).length < run.candidates.length],
      ],
    };
  }

  viewer.screens.tasks = async (screen) => {
    const table = viewer.table(screen, () => describe(screen.run), { noun: "task" });
    await viewer.followed(screen, () => viewer.getLarge(`${screen.run.key}/table`), ({ rows }) => {
      table.show([...Map.groupBy(rows, (row) => row.task)].map(([task, entrants]) => ({ task, byCandidate: Map.groupBy(entrants, (row) => row.candidate) })));
    });
    return [h("header.title", h("", h("h1", "Tasks"), viewer.facts("Choose a task to see its answers side by side."))), table.element];
  };
}
