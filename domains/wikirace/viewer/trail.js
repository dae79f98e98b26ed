// The articles of a race in order, ending at the target whether or not it was reached.
"use strict";
{
  const { h, badge, format } = viewer;

  function weighed({ weighed, offered }) {
    const link = ([key, p], place) => h("li", { class: !place && "taken" }, viewer.bar(p), h("small", format.percent(p)), h("span", key));
    return h("ol.weighed", weighed.map(link), h("li.rest", `of ${format.counted(offered, "choice")}`));
  }

  /** `here` is the place of the step on show. Without one, every stop lists the links that were weighed. */
  function trail(shown, here) {
    const { stops, target, about, gaveUp } = shown.data;
    const reached = stops.at(-1).title === target;
    function stop(each, place) {
      const name = each.step ? h("a", { href: shown.link({ step: each.step }) }, each.title) : h("b", each.title);
      const ending = place === stops.length - 1 && shown.outcome && badge("warn", gaveUp ? "gave up" : "stopped");
      const detail = each.weighed && (here == null ? weighed(each) : h("small", format.percent(each.weighed[0][1])));
      const classes = [place > here && "ahead", !reached && place === stops.length - 1 && "broken"].filter(Boolean);
      return h("li", { class: classes.join(" "), "aria-current": place === here }, h(".stop", name, !reached && ending), detail);
    }
    const goal = h("li.goal", { class: reached && "reached" }, h(".stop", h("b", target), reached ? badge("good", "reached") : badge("", "target")), about && h("p.quiet", about));
    return h("ol.card.trail", { class: here == null && "whole" }, (reached ? stops.slice(0, -1) : stops).map(stop), goal);
  }

  viewer.part({ name: "Trail", overview: (shown) => trail(shown), step: (shown, step) => trail(shown, step.data) });
}
