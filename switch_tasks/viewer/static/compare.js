// Two runs side by side: a table of what changed, and a case's steps from where its runs part.
"use strict";
{
  const { h, fill, get, link, format, stat, hasOutcome, endedCell } = viewer;

  const side = (runs, run) => h("span.side", h("span.letter", "AB"[run]), h("bdi", runs[run].name), h("small", runs[run].model));
  const gain = ({ a, b }) => (a?.value != null && b?.value != null ? b.value - a.value : null);
  const comparable = ({ a, b }) => hasOutcome(a) && hasOutcome(b);
  const failedInOne = ({ a, b }) => Boolean(a && b) && (a.status === "failed") !== (b.status === "failed") && (hasOutcome(a) || hasOutcome(b));
  const GROUPS = [
    ["changed", (pair) => pair.changes > 0],
    ["better", (pair) => gain(pair) > 0],
    ["worse", (pair) => gain(pair) < 0],
    ["failed in one", failedInOne],
    ["same", (pair) => comparable(pair) && !pair.changes],
    ["not comparable", (pair) => !comparable(pair) && !failedInOne(pair)],
  ];

  function gainCell(pair) {
    const by = gain(pair);
    return Boolean(by) && viewer.badge(by > 0 ? "good" : "bad", format.points(by));
  }

  const outcomeColumn = (name, key) => ({
    name,
    class: "half",
    value: (pair) => pair[key]?.value ?? pair[key]?.outcome,
    text: (pair) => pair[key]?.outcome,
    cell: (pair) => endedCell(pair[key]),
  });
  const COLUMNS = [
    { name: "Case", class: "name", value: ({ a, b }) => (a ?? b).id },
    outcomeColumn("Run A", "a"),
    outcomeColumn("Run B", "b"),
    { name: "Changes", class: "number minor", value: (pair) => pair.changes || null },
    { name: "B − A, points", class: "number", value: gain, cell: gainCell },
  ];
  const FACETS = [{ name: "candidate", values: ({ a, b }) => [(a ?? b).candidate] }];

  function totals(pairs, tables) {
    const both = (figure) => h("span", figure(tables[0].rows), h("span.quiet", " → "), figure(tables[1].rows));
    const counts = GROUPS.slice(0, 4).map(([name, test]) => [name, pairs.filter(test).length]);
    return [
      counts.map(([name, count], place) => (count > 0 || place < 3) && stat(name, format.number(count))),
      stat("Input tokens", both((rows) => format.number(viewer.total(rows, "tokens")))),
      stat("Cost", both((rows) => format.dollars(viewer.totalCost(rows)))),
    ];
  }

  const compared = (screen, more) => ({ view: "compare", run: screen.site.nights ? screen.run.key : null, ...more });

  async function table(screen, runs, alerts = []) {
    async function load() {
      const paths = [`pairs/${runs[0].key}/${runs[1].key}/table`, ...runs.map(({ key }) => `${key}/table`)];
      const answers = await Promise.all(paths.map((path) => viewer.getLarge(path)));
      return { answers, version: answers.map(({ version }) => version).join() };
    }
    const route = ({ a, b }) => (a && b ? compared(screen, { case: a.id, with: a.id === b.id ? null : b.id }) : { run: runs[a ? 0 : 1].key, case: (a ?? b).id });
    const [stats, list] = [h(".card.stats"), viewer.table(screen, () => ({ route, columns: COLUMNS, groups: GROUPS, facets: FACETS }))];
    await viewer.followed(screen, load, ({ answers: [matched, ...tables] }) => {
      const [first, second] = tables.map(({ rows }) => new Map(rows.map((row) => [row.id, row])));
      const pairs = matched.pairs.map(({ ids, changes }) => ({ a: first.get(ids[0]), b: second.get(ids[1]), changes }));
      const urgency = (pair) => 2 * failedInOne(pair) + (pair.changes > 0);
      fill(stats, totals(pairs, tables));
      list.show(pairs.filter(({ a, b }) => a || b).sort((x, y) => urgency(y) - urgency(x)));
    });
    const title = h("header.title", h("", h("h1", screen.site.nights ? "What changed" : "Two runs"), h("p.sides-named", side(runs, 0), side(runs, 1))));
    return [title, alerts.map((alert) => viewer.notice(alert, "bad")), stats, list.element];
  }

  function changeList(changes, cases) {
    const meant = (shown, what) => shown.verdicts.find(({ item, text }) => item === what || text === what);
    const named = (what) => (meant(cases[0], what) ?? meant(cases[1], what))?.text ?? what;
    const opens = (run, what, text) => h("a", { href: cases[run].link({ tab: "outcome", item: meant(cases[run], what)?.item }), title: `Open in run ${"AB"[run]}` }, text);
    const line = ({ what, before, after }) => h("li", h("span", named(what)), h("span.turn", h("del", opens(0, what, before)), " → ", h("ins", opens(1, what, after))));
    return changes.length > 0 && h("details.card.outcome-changes", { open: changes.length <= 4 && changes[0].what !== "outcome" }, h("summary", `${format.counted(changes.length, "change")} in the outcome`), h("ul", changes.map(line)));
  }

  async function pair(screen, runs) {
    const ids = [screen.route.case, screen.route.with ?? screen.route.case];
    const load = () => get(`pairs/${runs[0].key}/${runs[1].key}/${ids.map((id, run) => runs[run].cases.indexOf(id)).join("/")}`);
    const cases = await Promise.all(ids.map((id, run) => viewer.openCase(runs[run], id)));
    const known = await load();
    const { parting, changes, progress } = known;
    const longest = cases.reduce((a, b) => (b.steps.length > a.steps.length ? b : a)).steps;
    const body = h(".pair");
    async function draw(number) {
      const steps = await Promise.all(cases.map((shown) => (number <= shown.steps.length ? shown.read(`step-${number}`) : null)));
      const behind = (shown) => viewer.empty(`This run has ${format.counted(shown.steps.length, "step")}${shown.row.steps == null ? " so far" : ""}.`);
      return cases.map((shown, run) =>
        h(
          "section",
          h("header", h("a", { href: shown.link({ step: number }) }, side(runs, run)), endedCell(shown.row)),
          viewer.notice(shown.row.status === "failed" && shown.row.outcome, "bad"),
          viewer.notice(shown.stale),
          steps[run] ? viewer.stepView(shown, number, steps[run], { other: steps[1 - run] }) : behind(shown),
        ),
      );
    }
    const player = longest.length > 0 && viewer.player(screen, longest, viewer.latest(draw, (views) => fill(body, views)), { marked: parting?.step });
    await (player ? player.go(screen.route.step ?? parting?.step) : draw(1).then((views) => fill(body, views)));
    if (cases.some((shown) => shown.row.status !== "done")) {
      const drawn = cases.map(({ row }, run) => ({ ...progress[run], ended: row.steps == null ? null : row.status }));
      viewer.follow(load, { ...known, progress: drawn }, viewer.redraw, screen.signal);
    }
    const all = { address: link(compared(screen)), routes: () => [screen.route] };
    const buttons = viewer.neighbours(screen, (route) => `${route.view}/${route.run ?? 0}/${route.case}`, all);
    const alike = progress.every(({ ended }) => ended) ? "The runs decided alike at every step." : "The runs have decided alike so far.";
    const where = parting ? [viewer.more(`The runs part at step ${parting.step}`, () => player.go(parting.step)), `: ${parting.why}.`] : alike;
    return [h("header.title", h("", h("h1", h("bdi", ids[0])), viewer.facts(where)), h(".buttons", buttons)), changeList(changes, cases), player && player.element, body];
  }

  viewer.screens.compare = async (screen) => {
    const night = screen.site.nights && (await viewer.night(screen.run.key));
    if (night && !night.base) return viewer.empty("There is no earlier night to compare this one with.");
    const runs = await Promise.all((night ? [night.base, night.key] : ["0", "1"]).map((key) => get(`${key}/info`)));
    return screen.route.case ? pair(screen, runs) : table(screen, runs, night.alerts);
  };
}
