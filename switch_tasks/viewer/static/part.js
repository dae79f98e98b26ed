// A domain's part: how its script joins the page, and what it is handed. docs/viewer.md describes both.
"use strict";
{
  const { get, link } = viewer;
  let part = {};

  /** What screens and parts know of a case. */
  async function openCase(runs, run, id) {
    const place = runs[run].cases.indexOf(id);
    if (place < 0) throw new Error(`The run ${runs[run].name} has no case ${id}.`);
    const query = { meant: `${runs[run].id}/${id}` }; // The server may since have been started on another run.
    const read = (name) => get(`${run}/${place}/${name}`, query);
    const whole = await read("case");
    return {
      ...whole,
      whole,
      run,
      place,
      read,
      data: whole.part,
      attachment: (name) => read(`attachment-${name}`),
      link: (more) => link({ run, case: id, ...more }),
      canReview: runs[run].reviewable,
      async say(entry, word) {
        await viewer.post(`${run}/${place}/review`, query, { item: entry.item, word });
        entry.said = word;
      },
    };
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
