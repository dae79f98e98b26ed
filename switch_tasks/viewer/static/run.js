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

  const hasOutcome = (row) => row?.status === "done" || row?.status === "step limit";
  const endedCell = (row) => (!row ? h("span.quiet", "not in this run") : hasOutcome(row) ? outcomeCell(row) : viewer.status(row.status));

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
      { name: "Case", class: "name", value: (row) => row.id },
      { name: "Status", value: (row) => row.status, cell: (row) => viewer.status(row.status) },
      { name: "Outcome", class: "wide", text: (row) => row.outcome, value: (row) => (valued ? row.value : row.outcome), cell: outcomeCell },
      ...[...headings].map(partColumn),
      number("Steps", "steps"),
      number("Requests", "requests"),
      number("Tokens", "tokens"),
      number("Cost", "cost", (each) => format.dollars(each, typicalCost)),
      number("Time", "seconds", format.seconds),
    ];
    return {
      route: (row) => ({ run: run.key, case: row.id }),
      columns,
      groups: STATUSES.map((status) => [status, (row) => row.status === status]),
      facets: [
        { name: "candidate", values: (row) => [row.candidate] },
        { name: "tag", values: (row) => row.tags ?? [] },
      ],
    };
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

  /** A run's name and what there is to warn of. */
  function runHeading({ name, domain, model, created, notice: fallback }, { live, stopped, faults }) {
    const title = h("h1", h("bdi", name), live && viewer.badge("accent live", "Running"));
    const notices = [notice(fallback), notice(stopped && `The batch stopped early. ${stopped}`), viewer.faults(faults)];
    return [h("header.title", h("", title, viewer.facts(domain, model, format.date(created)))), notices];
  }

  viewer.screens.run = async (screen) => {
    const [heading, stats] = [h(".stack"), h(".card.stats")];
    const table = viewer.table(screen, (rows) => describe(screen.run, rows));
    await viewer.followed(screen, () => viewer.getLarge(`${screen.run.key}/table`, { takesPartial: true }), (listing) => {
      fill(heading, runHeading(screen.run, listing));
      fill(stats, !listing.partial && totals(listing));
      table.show(listing.rows);
    });
    return [heading, stats, table.element];
  };

  Object.assign(viewer, { hasOutcome, endedCell, runHeading, totalCost: cost, total: sum });
}
