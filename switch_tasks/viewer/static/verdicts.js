// All of a run's verdicts in one list. Its filters are also those of the overview's links and of a review.
"use strict";
{
  const { h, fill, format, badge, link } = viewer;
  const unpacked = new WeakMap();

  const truth = (verdict) => verdict.said ?? verdict.label;
  const disagrees = (verdict) => verdict.answer != null && truth(verdict) != null && truth(verdict) !== verdict.answer;
  const saidBadge = ({ said, answer }) => said != null && (said === answer ? badge("good", "confirmed") : badge("accent", `corrected to ${said}`));
  const labelBadge = (verdict) => saidBadge(verdict) || (verdict.label != null && verdict.label !== verdict.answer && badge(disagrees(verdict) ? "bad" : "", viewer.icon("alert"), `labelled ${verdict.label}`));
  const tone = (earned) => (earned == null ? "idle" : earned === 1 ? "good" : earned === 0 ? "bad" : "warn");
  const verdictCell = ({ verdict, earned, penalty, doubtful }) =>
    h("span.verdict", h("span.status", { class: tone(earned) }, verdict), penalty && h("small.quiet", "penalty"), doubtful && badge("warn", "in doubt"));

  /** No percentage, which would be taken for the chance that the answer is right. */
  const sureness = ({ confidence }) => h("span", { title: `${confidence.toFixed(2)}, where 0 is a toss-up and 1 is certain` }, viewer.bar(confidence));

  /** The answer has a list of values for each verdict, as names would take half of its size. */
  function verdictsIn(answer) {
    const verdict = (owner) => (values) => {
      const each = { case: owner.id, candidate: owner.candidate, task: owner.task, caseTags: owner.tags };
      answer.fields.forEach((name, place) => (each[name] = values[place]));
      return each;
    };
    if (!unpacked.has(answer)) unpacked.set(answer, answer.cases.flatMap((owner) => owner.verdicts.map(verdict(owner))));
    return unpacked.get(answer);
  }

  function describe(run, rows = []) {
    const column = (name, key) => rows.some((row) => row[key] != null) && { name, class: "name minor", value: (row) => row[key], cell: (row) => h("bdi", row[key]) };
    const owner = (row) => (row.candidate ? row.task : row.case);
    const facet = (name, key = name) => ({ name, values: (row) => [row[key]] });
    return {
      route: (row) => ({ run: run.key, case: row.case, item: row.item }),
      columns: [
        { name: "Criterion", class: "sentence", value: (row) => row.text, cell: (row) => h("bdi", row.text) },
        { name: "Verdict", value: (row) => row.verdict, cell: verdictCell },
        rows.some(truth) && { name: "Label", value: truth, cell: labelBadge },
        { name: "Confidence", class: "number", value: (row) => row.confidence, cell: (row) => row.answer != null && sureness(row) },
        { name: run.candidates.length ? "Task" : "Case", class: "name minor", value: owner, cell: (row) => h("bdi", owner(row)) },
        column("Candidate", "candidate"),
        column("Category", "category"),
      ].filter(Boolean),
      groups: [
        ["failed", (row) => row.earned != null && row.earned < 1],
        ["undecided", (row) => row.verdict === "undecided"],
        ["in doubt", (row) => row.doubtful],
        ["disagrees", disagrees],
        ["reviewed", (row) => row.said != null],
        ["corrected", (row) => row.said != null && row.said !== row.answer],
      ],
      facets: [facet("candidate"), facet("category"), { name: "tag", values: (row) => [...row.tags, ...row.caseTags] }, facet("criterion", "text"), facet("verdict")],
    };
  }

  /** Those of a route's settings that choose among verdicts. */
  function filtersIn(route) {
    const names = ["only", "find", "candidate", "category", "tag", "criterion", "verdict"];
    return Object.fromEntries(names.filter((name) => route[name]).map((name) => [name, route[name]]));
  }

  /** The verdicts that a screen's address chooses, and what went wrong in reading any. */
  async function chosenVerdicts({ run, route }) {
    const answer = await viewer.getLarge(`${run.key}/verdicts`);
    const all = verdictsIn(answer);
    return { verdicts: viewer.filtered(all, describe(run, all), route), faults: answer.faults };
  }

  viewer.screens.verdicts = async (screen) => {
    const { run } = screen;
    const [notices, action] = [h(""), h("")];
    function drawn(shown, settings) {
      const href = link({ view: "review", run: run.key, ...filtersIn(settings) });
      fill(action, run.reviewable && shown.length > 0 && h("a.button.primary", { href }, `Review ${format.counted(shown.length, "verdict")}`));
    }
    const table = viewer.table(screen, (rows) => describe(run, rows), { noun: "verdict", wraps: true, drawn });
    await viewer.followed(screen, () => viewer.getLarge(`${run.key}/verdicts`), (answer) => {
      fill(notices, viewer.faults(answer.faults));
      table.show(verdictsIn(answer));
    });
    return [h("header.title", h("", h("h1", "Verdicts"), viewer.facts(h("bdi", run.name))), action), notices, table.element];
  };

  Object.assign(viewer, { chosenVerdicts, filtersIn, verdictCell, saidBadge, labelBadge, sureness, disagrees });
}
