// Any JSON value, laid out for reading. trees.py gives it this form.
"use strict";
{
  const { h, format } = viewer;
  const MOST_ITEMS = 60;
  const MOST_CHARACTERS = 1500;

  const isShort = (value) => (typeof value === "string" ? value.length <= 32 : value === null || typeof value !== "object");

  /** Spaced-out lines of one length are a board or a table, and need their columns kept. */
  const isGrid = (lines) =>
    lines.length > 3 && lines.every((line) => typeof line === "string" && line.length === lines[0].length && line.split(" ").length > 3);

  function tree(value) {
    if (typeof value === "string") return value ? text(value) : h("span.literal", '""');
    if (value === null || typeof value !== "object") return h("span.literal", String(value));
    if (value.image) return h("img.sent", { src: value.image, alt: "An image that the model was sent" });
    if (!(value.fields ?? value).length) return h("span.literal", value.fields ? "{}" : "[]");
    if (value.fields) return some(h("dl.tree"), value.fields, field);
    if (isGrid(value)) return h("span.text.grid", value.join("\n"));
    return some(h(value.every(isShort) ? "ol.tokens" : "ol.items"), value, (item) => h("li", tree(item)));
  }

  function field([name, value]) {
    const isBlock = value?.fields?.length || (Array.isArray(value) ? !value.every(isShort) : value?.length > 160);
    return h("", { class: isBlock && "block" }, h("dt", name), h("dd", tree(value)));
  }

  function text(whole) {
    const box = h("span.text", { class: isGrid(whole.split("\n")) && "grid", dir: "auto" });
    if (whole.length <= MOST_CHARACTERS * 1.2) return viewer.fill(box, whole);
    const rest = more(`Show all ${format.number(whole.length)} characters`, () => viewer.fill(box, whole));
    return viewer.fill(box, whole.slice(0, MOST_CHARACTERS), "… ", rest);
  }

  function some(list, items, draw) {
    viewer.fill(list, items.slice(0, MOST_ITEMS).map(draw));
    const all = () => viewer.fill(list, items.map(draw));
    if (items.length > MOST_ITEMS) list.append(more(`Show all ${format.number(items.length)}`, all));
    return list;
  }

  const more = (label, onclick) => h("button.more", { onclick }, label);

  Object.assign(viewer, { tree, more });
}
