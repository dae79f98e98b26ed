// Small pieces that several screens and domains share.
"use strict";
{
  const { h, svg, fill } = viewer;

  const ICONS = {
    left: "M10 3.5 5.5 8l4.5 4.5",
    right: "M6 3.5 10.5 8 6 12.5",
    up: "M3.5 10 8 5.5l4.5 4.5",
    down: "M3.5 6 8 10.5 12.5 6",
    play: "M5 3v10l8-5z",
    pause: "M5.5 3.5v9m5-9v9",
    check: "m3.5 8.5 3 3 6-7",
    cross: "m4.5 4.5 7 7m0-7-7 7",
    half: "M8 3a5 5 0 0 0 0 10z",
    dash: "M4.5 8h7",
    alert: "M8 2.2 14.3 13H1.7zM8 6.5v3m0 1.7v.1",
    link: "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
    fork: "M4.5 2.5v11m0-3c0-4 7-2 7-7.5m-2 1.5 2-2 2 2",
    list: "M3 4.5h10M3 8h10M3 11.5h10",
    cut: "M2 8h2m3 0h2m3 0h2M4 3.5h8",
    theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
    keys: "M1.5 4h13v8h-13zM4 6.7h.1m2.5 0h.1m2.6 0h.1m2.6 0h.1M5.5 9.5h5",
  };
  const TONES = { done: "good", failed: "bad", "step limit": "warn", unfinished: "warn", running: "accent" };

  const icon = (name) => svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
  const iconButton = (name, label, onclick, more) => h("button.square", { title: label, "aria-label": label, onclick, ...more }, icon(name));

  /** `tone` is good, bad, warn, accent or nothing. */
  const badge = (tone, ...text) => h("span.badge", { class: tone }, text);
  const tone = (status) => TONES[status] ?? "idle";
  const status = (word) => h("span.status", { class: tone(word) }, word);
  const bar = (share) => h("span.bar", { style: { "--share": Math.max(0, Math.min(1, share ?? 0)) } });
  const share = (value) => h("span.share", bar(value), viewer.format.percent(value));
  const notice = (text, tone = "warn") => text && h("p.notice", { class: tone }, icon("alert"), h("span", text));
  const failure = (error) => notice(error.message, "bad");
  const empty = (text) => h("p.empty", text);
  const facts = (...parts) => h("p.facts", parts.filter(Boolean).map((part) => h("span", part)));
  const stat = (label, value, ...more) => h(".stat", h(".label", label), h(".value", { class: value.length > 30 && "long" }, value), more);

  /** A warning of several lines, folded to its first. */
  function listed(title, lines) {
    const summary = h("summary", h("b", `${title} (${lines.length})`), h("span", lines[0]));
    return lines.length > 0 && h("details.notice.warn.listed", summary, lines.map((line) => h("p", line)));
  }

  const faults = (lines) => (lines.length === 1 ? notice(lines[0]) : listed("Could not be read", lines));

  /** Buttons of which one is pressed. `choices` are [value, content]. */
  function chips(label, choices, chosen, choose) {
    const button = ([value, content]) => h("button.chip", { "aria-pressed": value === chosen, onclick: press(value) }, content);
    const press = (value) => (event) => {
      for (const each of group.children) each.setAttribute("aria-pressed", each === event.currentTarget);
      choose(value);
    };
    const group = h(".chips", { role: "group", "aria-label": label }, choices.map(button));
    return group;
  }

  const search = (label, value, typed) =>
    h("input.search", { type: "search", placeholder: label, "aria-label": label, value, oninput: (event) => typed(event.target.value) });

  let fading;
  function toast(text) {
    const box = fill(document.getElementById("toast"), h("span", text));
    clearTimeout(fading);
    fading = setTimeout(() => fill(box), 1500 + 50 * text.length);
  }

  const progress = (text) => fill(document.getElementById("progress"), text && h("span", text));

  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      toast("Copied");
    } catch {
      toast("The browser would not copy it. Select the text instead.");
    }
  }

  function dialog(title, ...content) {
    const close = () => box.close();
    const head = h("header", h("h2", title), iconButton("cross", "Close", close));
    const onclick = (event) => event.target === box && close();
    const box = h("dialog", { "aria-label": title, onclose: () => box.remove(), onclick }, h(".sheet", head, content));
    document.body.append(box);
    box.showModal();
  }

  Object.assign(viewer, { icon, iconButton, badge, tone, status, bar, share, notice, listed, faults, failure, empty, facts, stat });
  Object.assign(viewer, { chips, search, toast, progress, copy, dialog });
}
