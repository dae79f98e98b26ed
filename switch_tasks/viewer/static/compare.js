// Two runs side by side: a table of what changed, and a case's steps from where its runs part.
"use strict";
{
  const { h, fill, get, link, format, stat, outcomeCell } = viewer;

  const side = (runs, run) => h("span.side", h("span.letter", "AB"[run]), h("bdi", runs[run].name), h("small", runs[run].model));
  const gain = ({ a, b }) => (a?.value != null && b?.value != null ? b.value - a.value : null);
  const isEnded = (row) => row?.status === "done" || row?.status === "step limit";
  const comparable = ({ a, b }) => isEnded(a) && isEnded(b);
  const GROUPS = [
    ["changed", (pair) => pair.changes > 0],
    ["better", (pair) => gain(pair) > 0],
    ["worse", (pair) => gain(pair) < 0],
    ["same", (pair) => comparable(pair) && !pair.changes],
    ["not comparable", (pair) => !comparable(pair)],
  ];

  const cell = (row) => (!row ? h("span.quiet", "not in this run") : isEnded(row) ? outcomeCell(row) : viewer.status(row.status));

  function gainCell(pair) {
    const by = gain(pair);
    return Boolean(by) && viewer.badge(by > 0 ? "good" : "bad", `${by > 0 ? "+" : "−"}${Math.abs(by).toFixed(2)}`);
  }

  function pairLink({ a, b }) {
    const href = a && b ? link({ view: "compare", case: a.id, with: a.id === b.id ? null : b.id }) : link({ run: a ? 0 : 1, case: (a ?? b).id });
    return h("a", { href }, (a ?? b).id);
  }

  const outcomeColumn = (name, key) => ({
    name,
    class: "half",
    value: (pair) => pair[key]?.value ?? pair[key]?.outcome,
    text: (pair) => pair[key]?.outcome,
    cell: (pair) => cell(pair[key]),
  });
  const COLUMNS = [
    { name: "Case", class: "name", value: ({ a, b }) => (a ?? b).id, cell: pairLink },
    outcomeColumn("Run A", "a"),
    outcomeColumn("Run B", "b"),
    { name: "Changes", class: "number minor", value: (pair) => pair.changes || null },
    { name: "B − A", class: "number", value: gain, cell: gainCell },
  ];

  function totals(pairs, tables) {
    const both = (figure) => h("span", figure(tables[0].rows), h("span.quiet", " → "), figure(tables[1].rows));
    return [
      GROUPS.slice(0, 3).map(([name, test]) => stat(name, format.number(pairs.filter(test).length))),
      stat("Input tokens", both((rows) => format.number(viewer.total(rows, "tokens")))),
      stat("Cost", both((rows) => format.dollars(viewer.totalCost(rows)))),
    ];
  }

  async function runs(screen) {
    const load = () => Promise.all([get("pairs"), get("0/table"), get("1/table")]);
    const [stats, table] = [h(".card.stats"), viewer.table(screen, () => ({ columns: COLUMNS, groups: GROUPS }))];
    function show([matched, ...tables]) {
      const [first, second] = tables.map(({ rows }) => new Map(rows.map((row) => [row.id, row])));
      const pairs = matched.map(({ ids, changes }) => ({ a: first.get(ids[0]), b: second.get(ids[1]), changes }));
      fill(stats, totals(pairs, tables));
      table.show(pairs.filter(({ a, b }) => a || b).sort((x, y) => (y.changes > 0) - (x.changes > 0)));
    }
    const first = await load();
    show(first);
    viewer.follow(load, first, show, screen.signal);
    const title = h("header.title", h("", h("h1", "Two runs"), h("p.sides-named", side(screen.runs, 0), side(screen.runs, 1))));
    return [title, stats, table.element];
  }

  function changeList(changes, cases) {
    const named = (what) => {
      const text = cases[0].review.find(({ item }) => item === what)?.text;
      return text ? [h("code.quiet", what), " ", text] : what;
    };
    const opens = (run, item, text) => h("a", { href: cases[run].link({ tab: "outcome", item }), title: `Open in run ${"AB"[run]}` }, text);
    const line = ({ what, before, after }) => h("li", h("span", named(what)), h("span.turn", h("del", opens(0, what, before)), " → ", h("ins", opens(1, what, after))));
    return changes.length > 0 && h("details.card.outcome-changes", { open: changes.length <= 4 && changes[0].what !== "outcome" }, h("summary", `${format.counted(changes.length, "change")} in the outcome`), h("ul", changes.map(line)));
  }

  async function pair(screen) {
    const ids = [screen.route.case, screen.route.with ?? screen.route.case];
    const cases = await Promise.all(ids.map((id, run) => viewer.openCase(screen.runs, run, id)));
    const { parting, changes } = await get(`pairs/${cases[0].place}/${cases[1].place}`);
    const longest = cases.reduce((a, b) => (b.steps.length > a.steps.length ? b : a)).steps;
    const body = h(".pair");
    async function draw(number) {
      const steps = await Promise.all(cases.map((shown) => (number <= shown.steps.length ? shown.read(`step-${number}`) : null)));
      return cases.map((shown, run) =>
        h(
          "section",
          h("header", h("a", { href: shown.link({ step: number }) }, side(screen.runs, run)), cell(shown.row)),
          viewer.notice(shown.stale),
          steps[run] ? viewer.stepView(shown, number, steps[run], { other: steps[1 - run] }) : viewer.empty(`This run has ${format.counted(shown.steps.length, "step")}.`),
        ),
      );
    }
    const player = longest.length > 0 && viewer.player(screen, longest, viewer.latest(draw, (views) => fill(body, views)), { marked: parting?.step });
    await (player ? player.go(screen.route.step ?? parting?.step) : draw(1).then((views) => fill(body, views)));
    screen.keys([["u", "Back to the two runs", () => (location.hash = link({ view: "compare" }))]]);
    const where = parting ? [viewer.more(`The runs part at step ${parting.step}`, () => player.go(parting.step)), `: ${parting.why}.`] : "The runs decided alike at every step.";
    return [h("header.title", h("", h("h1", h("bdi", ids[0])), viewer.facts(where))), changeList(changes, cases), player && player.element, body];
  }

  viewer.screens.compare = (screen) => (screen.route.case ? pair(screen) : runs(screen));
}
