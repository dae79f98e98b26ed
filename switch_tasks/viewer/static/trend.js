// A folder of nights: each candidate's score over time, and a row for each night that leads to what changed.
"use strict";
{
  const { h, svg, link, format, badge } = viewer;
  const HUES = 6;
  let known;

  const route = (night) => ({ view: night.base ? "compare" : null, run: night.key });
  const scoreOf = (night, name) => night.scores.find((each) => each.name === name && each.score != null);

  /** Round values around all of the intervals, lowest first. */
  function ticks(nights) {
    const values = nights.flatMap((night) => night.scores.flatMap(({ score, interval }) => [score, ...(interval ?? [])])).filter((value) => value != null);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const step = [0.02, 0.05, 0.1, 0.25].find((each) => high - low <= 4 * each) ?? (high - low) / 4;
    const [first, last] = [Math.floor(low / step), Math.max(Math.ceil(high / step), Math.floor(low / step) + 1)];
    return Array.from({ length: last - first + 1 }, (_, place) => (first + place) * step);
  }

  function chart(nights, names) {
    const marks = ticks(nights);
    const height = (value) => (value - marks[0]) / (marks.at(-1) - marks[0]);
    function series(name, number) {
      const points = nights.flatMap((night, place) => (scoreOf(night, name) ? [{ x: place + 0.5, ...scoreOf(night, name) }] : []));
      const path = (some, value) => some.map((point) => `${point.x},${1 - height(value(point))}`).join(" ");
      const band = `${path(points, (each) => each.interval?.[0] ?? each.score)} ${path(points.toReversed(), (each) => each.interval?.[1] ?? each.score)}`;
      return svg("g", { class: `hue-${number % HUES}` }, svg("polygon", { points: band }), svg("polyline", { points: path(points, (each) => each.score) }));
    }
    function column(night) {
      const dot = (name, number) => scoreOf(night, name) && h("i", { class: `hue-${number % HUES}`, style: { "--at": height(scoreOf(night, name).score) } });
      const title = [night.key, ...names.map((name) => scoreOf(night, name) && `${name}: ${format.score(scoreOf(night, name).score)}`), ...night.alerts].filter(Boolean).join("\n");
      return h("a", { href: link(route(night)), title, tabindex: -1, class: night.alerts.length > 0 && "alerted" }, names.map(dot));
    }
    const drawing = svg("svg", { viewBox: `0 0 ${nights.length} 1`, preserveAspectRatio: "none", "aria-hidden": true }, names.map(series));
    const key = (name, number) => h("span", h("i", { class: `hue-${number % HUES}` }), h("bdi", name));
    return [
      h(".plot", { style: { "--nights": nights.length } }, marks.map((value) => h(".tick", { style: { "--at": height(value) } }, h("span", format.percent(value)))), drawing, h(".columns", nights.map(column))),
      h("figcaption", h("span", nights[0].key.slice(0, 10)), h(".key", names.length > 1 && names.map(key)), h("span", nights.at(-1).key.slice(0, 10))),
    ];
  }

  function changeCell({ change: { score, interval } }) {
    if (score == null) return null;
    const isClear = interval && interval[0] * interval[1] > 0;
    return h("span", { title: viewer.bounds(interval, format.points) }, badge(isClear ? (score > 0 ? "good" : "bad") : "", format.points(score)));
  }

  function describe(names) {
    const column = (name) => ({ name: names.length > 1 ? name : "Score", class: "number", value: (night) => scoreOf(night, name)?.score, cell: (night) => format.score(scoreOf(night, name)?.score) });
    const notes = (night) => [night.stopped && badge("warn", "stopped"), night.pruned && badge("", "cases removed"), night.alerts.map((alert) => h("p.alert", alert))];
    return {
      route,
      columns: [
        { name: "Night", class: "time", value: (night) => night.key },
        ...names.map(column),
        { name: names.length > 1 ? "Worst change" : "Change", class: "number", value: (night) => night.change.score, cell: changeCell },
        { name: "Finished", class: "number minor", value: (night) => night.finished, cell: (night) => `${format.number(night.finished)} of ${format.number(night.cases)}` },
        { name: "Alerts", class: "sentence", value: (night) => night.alerts.join(" ") || null, cell: notes },
      ],
      groups: [
        ["alerts", (night) => night.alerts.length > 0],
        ["stopped", (night) => night.stopped],
      ],
    };
  }

  /** Nights that were never checked are slow to measure, so the trend is asked for only if this one is new. */
  viewer.night = async (key) => {
    const find = () => known?.nights.find((night) => night.key === key);
    if (!find()) known = await viewer.get("trend");
    return find();
  };

  viewer.screens.trend = async (screen) => {
    const { name, nights } = (known = await viewer.get("trend"));
    const names = [...new Set(nights.flatMap((night) => night.scores.filter(({ score }) => score != null).map((each) => each.name)))];
    const table = viewer.table(screen, () => describe(names), { noun: "night" });
    table.show(nights.toReversed());
    const facts = viewer.facts(format.counted(nights.length, "night"), "Scores with their 95% intervals. Choose a night to see what changed.");
    return [h("header.title", h("", h("h1", h("bdi", name)), facts)), names.length > 0 && h("figure.card.trend", chart(nights, names)), table.element];
  };
}
