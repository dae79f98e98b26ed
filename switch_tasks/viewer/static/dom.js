// Building elements. Text only ever becomes a text node, so nothing in a run can become markup.
"use strict";

const viewer = { screens: {} };

{
  function build(element, classes, rest) {
    const hasAttributes = rest[0]?.constructor === Object;
    const { class: more, style = {}, ...attributes } = hasAttributes ? rest.shift() : {};
    if (classes.length || more) element.setAttribute("class", [...classes, more || ""].join(" ").trim());
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name.startsWith("aria-") ? value != null : isShown(value)) element.setAttribute(name, value);
    }
    return fill(element, rest);
  }

  const isShown = (value) => value != null && value !== false;

  /** Replace an element's children. Lists are flattened; null and false are left out. */
  function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat(Infinity)) if (isShown(child) && child !== "") element.append(child);
    return element;
  }

  /** h("a.quiet", {href, onclick}, "text", child, [children]) */
  function h(selector, ...rest) {
    const [tag, ...classes] = selector.split(".");
    return build(document.createElement(tag || "div"), classes, rest);
  }

  function svg(selector, ...rest) {
    const [tag, ...classes] = selector.split(".");
    return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
  }

  /** Draw a long list into `parent` a portion at a time, as its end comes into view. */
  function gradually(parent, items, draw, portion, atLeast = 0) {
    let drawn = 0;
    const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && more(portion), { rootMargin: "600px" });
    function more(count) {
      watcher.disconnect();
      for (const end = Math.min(drawn + count, items.length); drawn < end; drawn++) parent.append(draw(items[drawn], drawn));
      if (drawn < items.length) watcher.observe(parent.lastElementChild);
    }
    parent.replaceChildren();
    more(Math.max(portion, atLeast));
    return parent;
  }

  /** Wraps an async job so that, of calls that overlap, only the last one's result is shown. */
  function latest(job, show) {
    let calls = 0;
    return async (...args) => {
      const call = ++calls;
      const result = await job(...args).catch(viewer.failure);
      if (call === calls) show(result);
    };
  }

  /** Bring an element into view within the box that scrolls it, and leave the window where it is. */
  function reveal(element, box, roomBelow = 0) {
    const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
    const inWindow = innerHeight - outer.top; // In a low window the box reaches below it.
    const height = inWindow > 0 ? Math.min(outer.height, inWindow) : outer.height;
    if (inner.top >= outer.top && inner.bottom + roomBelow <= outer.top + height) return;
    box.scrollTop += inner.top - outer.top - Math.max(8, (height - inner.height) / 3);
  }

  Object.assign(viewer, { h, svg, fill, gradually, latest, reveal });
}
