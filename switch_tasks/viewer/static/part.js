// A domain's part: how its script joins the page, and what it is handed. docs/viewer.md describes both.
"use strict";
{
  const { get, link } = viewer;
  let part = {};

  /** What screens and parts know of a case. */
  async function openCase(run, id) {
    const place = run.cases.indexOf(id);
    if (place < 0) throw new Error(`The run ${run.name} has no case ${id}.`);
    const query = { meant: `${run.id}/${id}` }; // The server may since have been started on another run.
    const read = (name) => get(`${run.key}/${place}/${name}`, query);
    const shown = {
      run,
      place,
      read,
      update: (whole) => Object.assign(shown, whole, { whole, data: whole.part }),
      attachment: (name) => read(`attachment-${name}`),
      link: (more) => link({ run: run.key, case: id, ...more }),
      canReview: run.reviewable,
      /** Stores a word only over the one that the reviewer saw. */
      async say(entry, word) {
        const { said, row } = await viewer.post(`${run.key}/${place}/review`, query, { item: entry.item, word, was: entry.said });
        [entry.said, shown.row] = [said, row];
        shown.onreview?.();
        if (said !== word) throw new Error(`Meanwhile it was ${said == null ? "withdrawn" : `marked ${said}`} elsewhere. Say it again to overrule that.`);
      },
    };
    return shown.update(await read("case"));
  }

  const draws = (name, shown) => name in part && "part" in shown.whole;

  /** What the part makes of something, or null. A fault in it leaves the rest of the screen standing. */
  function drawn(name, shown, ...args) {
    try {
      return draws(name, shown) ? part[name](shown, ...args) : null;
    } catch (error) {
      console.error(error);
      return viewer.notice(`The domain's script could not draw this: ${error.message}`);
    }
  }

  Object.assign(viewer, { openCase, draws, drawn, part: (given) => (part = given), overviewName: () => part.name ?? "Outcome" });
}
