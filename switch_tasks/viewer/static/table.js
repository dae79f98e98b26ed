// A table of any length that sorts, filters and moves by keyboard. Its settings are kept in the address.
"use strict";
{
  const { h, fill, icon, format, remember } = viewer;
  const byName = new Intl.Collator("en", { numeric: true }).compare;

  function compare(a, b, direction) {
    if (a == null || b == null) return (a == null) - (b == null);
    return direction * (typeof a === "number" && typeof b === "number" ? a - b : byName(a, b));
  }

  /**
   * `describe(rows)` gives {columns, groups}. A column is {name, value(row), cell(row)?, text(row)?, class?}; the first holds
   * the row's link. A group is [name, test(row)]. Returns {element, show(rows)}.
   */
  function table({ route, keys }, describe) {
    const settings = { find: route.find ?? "", only: route.only ?? "", sort: route.sort ?? "" };
    const [head, body, filters, foot] = [h("tr"), h("tbody"), h(""), h("")];
    const box = viewer.search("Filter cases", settings.find, (find) => change({ find }));
    let rows, columns, groups;

    function change(changes) {
      remember(Object.assign(settings, changes));
      draw(0);
    }

    function draw(atLeast) {
      const words = settings.find.toLowerCase().split(/\s+/).filter(Boolean);
      const text = (row) => columns.map((column) => (column.class?.includes("number") ? "" : (column.text ?? column.value)(row))).join(" ").toLowerCase();
      const inGroup = groups.find(([name]) => name === settings.only)?.[1] ?? (() => true);
      const shown = rows.filter((row) => inGroup(row) && words.every((word) => text(row).includes(word)));
      const sorted = columns.find((column) => column.name === settings.sort.replace(/^-/, ""));
      const direction = settings.sort.startsWith("-") ? -1 : 1;
      if (sorted) shown.sort((a, b) => compare(sorted.value(a), sorted.value(b), direction));
      keepingFocus(head, "button", () => fill(head, columns.map((column) => heading(column, column === sorted && direction))));
      keepingFocus(body, "a", () => viewer.gradually(body, shown, line, 100, atLeast));
      const count = shown.length < rows.length && h("p.count", `${format.number(shown.length)} of ${format.counted(rows.length, "case")}`);
      fill(foot, shown.length ? count : viewer.empty("No case matches."));
    }

    function heading({ name, class: kind }, direction) {
      const onclick = () => change({ sort: direction === 1 ? `-${name}` : name });
      const order = direction ? (direction === 1 ? "ascending" : "descending") : null;
      const button = h("button", { onclick }, name, direction && icon(direction === 1 ? "up" : "down"));
      return h("th", { class: kind, scope: "col", "aria-sort": order }, button);
    }

    function line(row) {
      const onclick = (event) => event.target.closest("a") || String(getSelection()) || event.currentTarget.querySelector("a").click();
      return h("tr", { onclick }, columns.map((column) => h("td", { class: column.class }, (column.cell ?? column.value)(row))));
    }

    function show(latest) {
      rows = latest;
      ({ columns, groups } = describe(rows));
      const counted = [["", () => true], ...groups].map(([name, test]) => [name, rows.filter(test).length]);
      const choices = counted
        .filter(([name, count]) => count || name === settings.only)
        .map(([name, count]) => [name, [name || "all", h("small", format.number(count))]]);
      keepingFocus(filters, "button", () => fill(filters, viewer.chips("Show only", choices, settings.only, (only) => change({ only }))));
      draw(body.children.length);
    }

    function move(by) {
      const links = [...body.querySelectorAll("td:first-child a")];
      links[Math.max(0, links.indexOf(document.activeElement) + by)]?.focus();
    }

    keys([
      ["/", "Filter the cases", () => box.select()],
      ["j", "Next case", () => move(1)],
      ["k", "Previous case", () => move(-1)],
    ]);
    const element = h("section", h(".toolbar", filters, box), h(".card.scrolls", h("table.cases", h("thead", head), body), foot));
    return { element, show };
  }

  /** A live table is drawn again while someone is moving through it. */
  function keepingFocus(parent, selector, draw) {
    const place = [...parent.querySelectorAll(selector)].indexOf(document.activeElement);
    draw();
    parent.querySelectorAll(selector)[place]?.focus({ preventScroll: true });
  }

  Object.assign(viewer, { table, keepingFocus });
}
