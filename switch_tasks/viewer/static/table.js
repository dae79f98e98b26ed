// A table of any length that sorts, filters and moves by keyboard. Its settings are kept in the address.
"use strict";
{
  const { h, fill, icon, format, remember } = viewer;
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const MOST_OPTIONS = 300;

  /** Names are slow to compare, so each is ranked once, however many rows have it. Empty cells come last. */
  function sorted(rows, column, direction) {
    const values = rows.map(column.value);
    const distinct = [...new Set(values)].filter((value) => value != null);
    distinct.sort((a, b) => direction * (typeof a === "number" && typeof b === "number" ? a - b : byName(a, b)));
    const ranks = new Map(distinct.map((value, rank) => [value, rank]));
    const ranked = rows.map((row, place) => ({ row, rank: ranks.get(values[place]) ?? distinct.length }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
  }

  /** The rows that pass the facets and the words among `settings`. */
  function narrowed(rows, { columns, facets = [] }, settings) {
    const chosen = facets.filter(({ name }) => settings[name]);
    const words = (settings.find ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const worded = columns.filter((column) => !column.class?.includes("number"));
    const holdsWords = (row) => {
      const text = worded.map((column) => (column.text ?? column.value)(row)).join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    return rows.filter((row) => chosen.every(({ name, values }) => values(row).includes(settings[name])) && (!words.length || holdsWords(row)));
  }

  const grouped = (rows, { groups }, { only }) => rows.filter(groups.find(([name]) => name === only)?.[1] ?? (() => true));

  /** Of very many values, only the chosen one is offered. */
  function menu({ name, values }, rows, chosen, choose) {
    const found = new Set();
    for (const row of rows) if (found.size <= MOST_OPTIONS) for (const value of values(row)) if (value) found.add(value);
    const offered = [...new Set([...(found.size > MOST_OPTIONS ? [] : found), chosen])].filter(Boolean).sort(byName);
    const option = (value, text = value) => h("option", { value, selected: value === (chosen ?? "") }, text);
    const onchange = (event) => choose({ [name]: event.target.value });
    return (chosen || offered.length > 1) && h("select", { "aria-label": name, onchange }, option("", `Any ${name}`), offered.map((value) => option(value)));
  }

  /**
   * `describe(rows)` gives {route(row), columns, groups, facets?}. A column is {name, value(row), cell(row)?, text(row)?, class?};
   * the first leads to the row's route. A group is [name, test(row)], a facet {name, values(row)}. Returns {element, show(rows)}.
   */
  function table({ route, keys, memory }, describe, { noun = "case", wraps, drawn = () => {} } = {}) {
    const settings = { ...route };
    const [head, body, filters, menus, foot] = [h("tr"), h("tbody"), h(""), h(".menus"), h("")];
    const box = viewer.search(`Filter ${noun}s`, settings.find, (find) => change({ find }));
    let rows, ordered, description;

    function change(changes) {
      remember(Object.assign(settings, changes));
      if ("sort" in changes) order();
      draw(0);
    }

    const sorting = () => ({ name: settings.sort?.replace(/^-/, ""), direction: settings.sort?.startsWith("-") ? -1 : 1 });

    function order() {
      const { name, direction } = sorting();
      const column = description.columns.find((each) => each.name === name);
      ordered = column ? sorted(rows, column, direction) : rows;
    }

    function draw(atLeast) {
      const passed = narrowed(ordered, description, settings);
      const shown = grouped(passed, description, settings);
      const choices = [["", () => true], ...description.groups]
        .map(([name, test]) => [name, passed.reduce((count, row) => count + Boolean(test(row)), 0)])
        .filter(([name, count]) => count || !name || name === settings.only)
        .map(([name, count]) => [name, [name || "all", h("small", format.number(count))]]);
      keepingFocus(filters, "button", () => fill(filters, viewer.chips("Show only", choices, settings.only ?? "", (only) => change({ only }))));
      keepingFocus(head, "button", () => fill(head, description.columns.map(heading)));
      keepingFocus(body, "a", () => viewer.gradually(body, shown, line, 100, atLeast));
      const count = shown.length < rows.length && h("p.count", `${format.number(shown.length)} of ${format.counted(rows.length, noun)}`);
      fill(foot, shown.length ? count : viewer.empty(`No ${noun} matches.`));
      viewer.lastList = Object.assign(memory, { body, routes: () => shown.map(description.route) });
      drawn(shown, settings);
    }

    function heading({ name, class: kind }) {
      const direction = sorting().name === name && sorting().direction;
      const onclick = () => change({ sort: direction === 1 ? `-${name}` : name });
      const order = direction ? (direction === 1 ? "ascending" : "descending") : null;
      const button = h("button", { onclick }, name, direction && icon(direction === 1 ? "up" : "down"));
      return h("th", { class: kind, scope: "col", "aria-sort": order }, button);
    }

    function line(row) {
      const [first, ...rest] = description.columns.map((column) => h("td", { class: column.class }, (column.cell ?? column.value)(row)));
      const href = viewer.link(description.route(row));
      const opener = h("a", { href, "data-left-here": href === memory.opened, onclick: () => (memory.opened = href) }, [...first.childNodes]);
      const onclick = (event) => event.target.closest("a") || String(getSelection()) || opener.click();
      return h("tr", { onclick }, fill(first, opener), rest);
    }

    function show(latest) {
      [rows, description] = [latest, describe(latest)];
      order();
      if (!menus.contains(document.activeElement)) fill(menus, description.facets?.map((facet) => menu(facet, rows, settings[facet.name], change)));
      draw(Math.max(memory.body?.children.length ?? 0, memory.reached ?? 0));
    }

    function move(by) {
      const links = [...body.querySelectorAll("td:first-child a")];
      links[Math.max(0, links.indexOf(document.activeElement) + by)]?.focus();
    }

    keys([
      ["/", `Filter the ${noun}s`, () => box.select()],
      ["j", `Next ${noun}`, () => move(1)],
      ["k", `Previous ${noun}`, () => move(-1)],
    ]);
    const element = h("section", h(".toolbar", filters, h(".narrowing", menus, box)), h(".card.scrolls", h("table.cases", { class: wraps && "wraps" }, h("thead", head), body), foot));
    return { element, show };
  }

  /**
   * Keys and buttons that lead from one entry of the list last seen to the next, in that list's order, and back to it.
   * `entryOf(route)` tells entries apart, and `otherwise` stands in for a list that does not hold this one.
   */
  function neighbours(screen, entryOf, otherwise, { noun = "case", kept = () => ({}) } = {}) {
    const here = entryOf(screen.route);
    const list = viewer.lastList?.routes().some((route) => entryOf(route) === here) ? viewer.lastList : otherwise;
    const firsts = new Map();
    list.routes().forEach((route, row) => firsts.has(entryOf(route)) || firsts.set(entryOf(route), { route, row }));
    const [entries, place] = [[...firsts.values()], [...firsts.keys()].indexOf(here)];
    const open = (by) => () => {
      if (!entries[place + by]) return;
      const { route, row } = entries[place + by];
      Object.assign(list, { opened: viewer.link(route), reached: row + 1 });
      location.hash = viewer.link({ ...route, ...kept() });
    };
    const back = () => (location.hash = list.address);
    const arrow = (name, label, by) => viewer.iconButton(name, label, open(by), { disabled: !entries[place + by] });
    screen.keys([
      ["[", `Previous ${noun}`, open(-1)],
      ["]", `Next ${noun}`, open(1)],
      ["u", "Back to the list", back],
    ]);
    return [viewer.iconButton("list", "Back to the list", back), arrow("up", `Previous ${noun}`, -1), arrow("down", `Next ${noun}`, 1)];
  }

  /** A live table is drawn again while someone is moving through it. */
  function keepingFocus(parent, selector, draw) {
    const place = [...parent.querySelectorAll(selector)].indexOf(document.activeElement);
    draw();
    parent.querySelectorAll(selector)[place]?.focus({ preventScroll: true });
  }

  const filtered = (rows, description, settings) => grouped(narrowed(rows, description, settings), description, settings);

  Object.assign(viewer, { table, filtered, neighbours, keepingFocus });
}
