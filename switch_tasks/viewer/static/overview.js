// The overview of a run, in the figures of `report`. Each leads to the verdicts behind it.
"use strict";
{
  const { h, fill, link, format } = viewer;

  const bounds = (interval, shown = format.score) => interval && `${shown(interval[0])} to ${shown(interval[1])}`;
  const card = (title, hint, ...content) => h("section.card.figures", h("header", h("h2", title), h("p.quiet", hint)), h(".scrolls", content));
  const table = (headings, rows) => h("table.cases", h("thead", h("tr", headings)), h("tbody", rows));
  const plain = (rows) => h("table.cases.wraps", h("tbody", rows));
  const tinted = (share) => ({ "--share": Math.max(0, Math.min(1, share)) });

  /** A dot for the score and a line for its interval, on a scale from 0 to 1. */
  function range({ score, interval }) {
    const at = (value) => Math.max(0, Math.min(1, value));
    const [low, high] = interval ?? [score, score];
    return h(".range", { style: { "--low": at(low), "--high": at(high), "--at": at(score) } }, h("i"), h("b"));
  }

  function sections({ run }, report) {
    const isOne = !run.candidates.length;
    const whose = (name) => (isOne ? {} : { candidate: name });
    const verdicts = (filters) => link({ view: "verdicts", run: run.key, ...filters });
    const cases = (filters) => link({ view: "run", run: run.key, ...filters });
    const ranked = report.candidates.toSorted((a, b) => (b.score ?? -Infinity) - (a.score ?? -Infinity));
    const named = () => ranked.map(({ name }) => h("th.number", h("bdi", name)));

    function candidate(each) {
      const { name, score, interval } = each;
      const counted = (count, word, href) => count > 0 && h("a", { href }, `${format.number(count)} ${word}`);
      const unbiased = each.corrected_score;
      return h(
        "tr",
        !isOne && h("td.name", h("a", { href: verdicts(whose(name)) }, h("bdi", name))),
        h("td.number", score == null ? h("span.quiet", "no score") : h("a.score", { href: verdicts(whose(name)) }, format.score(score))),
        h("td.wide.drawing", score != null && range(each)),
        h("td.minor", bounds(interval), unbiased && h("small", `by the labels: ${format.score(unbiased.score)} (${bounds(unbiased.interval)})`)),
        h("td.minor", h(".counts", [
          h("a", { href: cases(whose(name)) }, `${format.number(each.scored)} of ${format.counted(each.cases, "case")}`),
          counted(each.failed + each.missing, each.failed ? "failed" : "not answered", cases({ ...whose(name), only: "failed" })),
          counted(each.undecided, "undecided", verdicts({ ...whose(name), only: "undecided" })),
          counted(each.corrected, "reviewed", verdicts({ ...whose(name), only: "reviewed" })),
        ])),
      );
    }

    function difference({ candidate, against, difference, interval, tasks, within_noise }) {
      const [ahead, behind, sign] = difference < 0 ? [against, candidate, -1] : [candidate, against, 1];
      const span = interval?.map((bound) => sign * bound).sort((a, b) => a - b);
      return h(
        "tr",
        h("td.sentence", h("a", { href: link({ view: "tasks", run: run.key, only: "differ" }) }, h("bdi", ahead), h("span.quiet", " over "), h("bdi", behind))),
        h("td.number", h("b", format.points(sign * difference))),
        h("td.minor", bounds(span, format.points)),
        h("td", within_noise || !span ? viewer.badge("", "within noise") : viewer.badge("good", "clear")),
        h("td.number.minor", format.counted(tasks, "task")),
      );
    }

    /** `kind` is a filter's name, and `field` the candidates' scores by its values. */
    function parts(kind, field) {
      const names = [...new Set(ranked.flatMap((each) => Object.keys(each[field])))];
      function cell(part, each) {
        const figure = Object.hasOwn(each[field], part) && each[field][part];
        if (figure?.score == null) return h("td");
        const title = [bounds(figure.interval), format.counted(figure.tasks, "task")].filter(Boolean).join(", ");
        return h("td.number.tinted", { style: tinted(figure.score) }, h("a", { href: verdicts({ ...whose(each.name), [kind]: part }), title }, format.score(figure.score)));
      }
      const line = (part) => h("tr", h("td.name", h("a", { href: verdicts({ [kind]: part }) }, h("bdi", part))), ranked.map((each) => cell(part, each)));
      const rows = viewer.gradually(h("tbody"), names, line, 100);
      return names.length > 0 && card(`By ${kind}`, "", h("table.cases", !isOne && h("thead", h("tr", h("th"), named())), rows));
    }

    function criterion({ text, candidates, case: id, item, example }) {
      function cell({ name }) {
        if (!Object.hasOwn(candidates, name)) return h("td");
        const { failed, graded } = candidates[name];
        const href = verdicts({ ...whose(name), criterion: text, only: failed ? "failed" : null });
        return h("td.number.tinted.bad", { style: tinted(failed / graded) }, h("a", { href }, `${format.number(failed)} of ${format.number(graded)}`));
      }
      const instance = h("a.example", { href: link({ run: run.key, case: id, item }), dir: "auto" }, `${id}: ${example}`);
      return h("tr", h("td.sentence", h("a", { href: verdicts({ criterion: text, only: "failed" }), dir: "auto" }, text), instance), ranked.map(cell));
    }

    const problem = ({ case: id, ended, error }) => h("tr", h("td.name", h("a", { href: link({ run: run.key, case: id }) }, id)), h("td.sentence.minor", error ?? ended));
    return [
      card(isOne ? "Score" : "Candidates", "The mean over tasks, with its 95% interval", plain(ranked.map(candidate)), report.notes.map((note) => h("p.count", note))),
      report.differences.length > 0 && card("Differences", "In points, on the tasks that both answered", plain(report.differences.map(difference))),
      h(".beside-each-other", parts("category", "categories"), parts("tag", "tags")),
      report.criteria.length > 0 && card("What fails most", "Each with its surest failure", table([h("th", "Criterion"), isOne ? h("th.number", "Failed") : named()], report.criteria.map(criterion))),
      report.problems.length > 0 && card("Cases with no outcome", "They are in no score", plain(report.problems.map(problem))),
    ];
  }

  viewer.screens.overview = async (screen) => {
    const body = h(".stack.overview");
    await viewer.followed(screen, () => viewer.getLarge(`${screen.run.key}/overview`), (report) => {
      viewer.keepingFocus(body, "a", () => fill(body, viewer.runHeading(screen.run, report), sections(screen, report)));
    });
    return body;
  };

  viewer.bounds = bounds;
}
