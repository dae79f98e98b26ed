// Numbers as words.
"use strict";
{
  const whole = new Intl.NumberFormat("en");

  viewer.format = {
    number: (value) => (value == null ? "" : whole.format(value)),
    counted: (count, noun) => `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`,
    date: (text) => new Date(text).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" }),

    /** Never rounds a doubt away. */
    percent(p) {
      if (p == null) return "";
      return p > 0 && p < 0.005 ? "<1%" : p >= 0.995 && p < 1 ? ">99%" : `${Math.round(p * 100)}%`;
    },

    /** As `report` writes scores and their differences. */
    score: (value) => (value == null ? "" : `${(100 * value).toFixed(1)}%`),
    points: (by) => `${by < 0 ? "−" : "+"}${Math.abs(100 * by).toFixed(1)}`,

    /** With enough decimals for two digits of `scale`, so that a column can line up. */
    dollars(cost, scale = cost) {
      if (cost == null) return cost === null ? "unknown" : "";
      return `$${cost.toFixed(scale > 0 ? Math.min(9, Math.max(2, 1 - Math.floor(Math.log10(scale)))) : 2)}`;
    },

    seconds(time) {
      if (time == null) return "";
      return time < 1 ? `${Math.round(time * 1000)} ms` : time < 120 ? `${time.toFixed(1)} s` : `${Math.round(time / 60)} min`;
    },
  };
}
