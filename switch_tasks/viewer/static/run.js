// The run screen: totals, and a row for each case. It follows a running batch.
"use strict";
{
  const { h, fill, format, stat, notice } = viewer;
  const STATUSES = ["done", "step limit", "failed", "running", "unfinished", "waiting", "not started"];

  const sum = (rows, name) => rows.reduce((total, row) => total + (row[name] ?? 0), 0);
  const cost = (rows) => (rows.some((row) => row.cost === null) ? null : sum(rows, "cost"));
  const number = (name, key, shown = format.number) => ({ name, class: "number minor", value: (row) => row[key], cell: (row) => shown(row[key]) });

  function outcomeCell({ status, outcome, value }) {
    return h(".outcome", { class: status === "failed" && "bad", title: outcome }, value != null && viewer.bar(value), h("span", outcome));
  }

  /** Zeros recede, so that the cases to look at stand out. */
  function partColumn(name) {
    const value = (row) => row.columns?.[name];
    return { name, class: "number", value, cell: (row) => h(value(row) ? "b" : "span.quiet", String(value(row) ?? "")) };
  }

  function describe(run, rows) {
    const headings = new Set(rows.flatMap((row) => Object.keys(row.columns ?? {})));
    const valued = rows.some((row) => row.value != null);
    const typicalCost = sum(rows, "cost") / rows.filter((row) => row.cost).length;
    const columns = [
      { name: "Case", class: "name", value: (row) => row.id, cell: (row) => h("a", { href: viewer.link({ run, case: row.id }) }, row.id) },
      { name: "Status", value: (row) => row.status, cell: (row) => viewer.status(row.status) },
      { name: "Outcome", class: "wide", text: (row) => row.outcome, value: (row) => (valued ? row.value : row.outcome), cell: outcomeCell },
      ...[...headings].map(partColumn),
      number("Steps", "steps"),
      number("Requests", "requests"),
      number("Tokens", "tokens"),
      number("Cost", "cost", (each) => format.dollars(each, typicalCost)),
      number("Time", "seconds", format.seconds),
    ];
    return { columns, groups: STATUSES.map((status) => [status, (row) => row.status === status]) };
  }

  function totals({ rows, summary }) {
    const counts = STATUSES.map((status) => [status, rows.filter((row) => row.status === status).length]).filter(([, count]) => count);
    const ended = rows.filter((row) => row.steps != null).length;
    const piece = ([status, count]) => h("span", { class: viewer.tone(status), title: `${count} ${status}`, style: { "flex-grow": count } });
    const cases = ended < rows.length ? `${format.number(ended)} of ${format.number(rows.length)}` : format.number(ended);
    return [
      stat("Cases", cases, h(".progress", counts.map(piece))),
      summary.map(([label, text]) => stat(label, text)),
      stat("Requests", format.number(sum(rows, "requests"))),
      stat("Input tokens", format.number(sum(rows, "tokens"))),
      stat("Cost", format.dollars(cost(rows))),
    ];
  }

  viewer.screens.run = async (screen) => {
    const { name, domain, model, created } = screen.runs[screen.run];
    const load = () => viewer.get(`${screen.run}/table`);
    const [title, notices, stats] = [h("h1"), h(""), h(".card.stats")];
    const table = viewer.table(screen, (rows) => describe(screen.run, rows));
    function show(listing) {
      screen.runs[screen.run].cases = listing.rows.map((row) => row.id);
      fill(title, h("bdi", name), listing.live && viewer.badge("accent live", "Running"));
      fill(notices, notice(screen.runs[screen.run].notice), notice(listing.stopped && `The batch stopped early. ${listing.stopped}`));
      fill(stats, totals(listing));
      table.show(listing.rows);
    }
    const first = await load();
    show(first);
    viewer.follow(load, first, show, screen.signal);
    return [h("header.title", h("", title, viewer.facts(domain, model, format.date(created)))), notices, stats, table.element];
  };

  Object.assign(viewer, { outcomeCell, totalCost: cost, total: sum });
}
