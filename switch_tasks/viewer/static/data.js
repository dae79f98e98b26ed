// Reading from the server or from an export's files, and the address of each screen.
"use strict";
{
  const exported = document.documentElement.dataset.source === "files";
  const KEPT_LARGE = 6;

  async function request(path, options) {
    const response = await fetch(path, options).catch(() => {
      throw new Error("The viewer's server does not answer. Start switch-tasks view again.");
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  function fromFile(path) {
    return new Promise((resolve, reject) => {
      const script = viewer.h("script", {
        src: `data/${path}.js`,
        onload() {
          script.remove();
          script.answer?.failure ? reject(new Error(script.answer.failure)) : resolve(script.answer);
        },
        onerror() {
          script.remove();
          reject(new Error("This is not part of the export."));
        },
      });
      document.head.append(script);
    });
  }

  const address = (path, query) => `data/${path}?${new URLSearchParams(query)}`;
  const get = (path, query) => (exported ? fromFile(path) : request(address(path, query)).then((response) => response.json()));
  const deliver = (answer) => (document.currentScript.answer = answer);
  const post = (path, query, body) => request(address(path, query), { method: "POST", body: JSON.stringify(body), referrerPolicy: "same-origin" }).then((response) => response.json());

  let large = new Map();

  /**
   * For answers that have a `version`. While it stays the same, the server sends nothing and the last answer stands.
   * An answer is `partial` while the server is still reading the run. Unless that will do, it is asked for again.
   */
  async function getLarge(path, { takesPartial } = {}) {
    const known = large.get(path);
    const answer = (exported && known) || ((await get(path, { unless: known?.version ?? "" })) ?? known);
    viewer.progress(answer.partial && `Reading the cases: ${viewer.format.number(answer.read)} of ${viewer.format.number(answer.total)}`);
    if (answer.partial) return takesPartial ? answer : getLarge(path);
    large.delete(path);
    large = new Map([...large, [path, answer]].slice(-KEPT_LARGE));
    return answer;
  }

  const stamp = (answer) => answer.version ?? JSON.stringify(answer);

  /** Calls `changed` whenever `load` gives something new, until `signal` ends it. Slow answers are asked for less often. */
  async function follow(load, known, changed, signal) {
    let latest = stamp(known);
    for (let pause = known.partial ? 0 : 1000; !exported; ) {
      await new Promise((wake) => setTimeout(wake, pause));
      if (signal.aborted) return;
      pause = 1000;
      if (document.hidden) continue;
      const started = performance.now();
      const answer = await load().catch((error) => void (signal.aborted || viewer.toast(error.message)));
      if (answer && !signal.aborted && latest !== (latest = stamp(answer))) changed(answer);
      pause = answer?.partial ? 100 : Math.max(1000, 8 * (performance.now() - started));
    }
  }

  /** Shows what `load` gives, now and whenever it changes. */
  async function followed({ signal }, load, show) {
    const first = await load();
    if (signal.aborted) return;
    show(first);
    follow(load, first, show, signal);
  }

  /** link({case: "memo", step: 2}) is "#case=memo&step=2". The first run goes without saying. */
  function link(route) {
    const given = Object.entries(route).filter(([name, value]) => value != null && value !== "" && (name !== "run" || value !== "0"));
    return `#${new URLSearchParams(given)}`;
  }

  const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

  /** Note a change within a screen in the address, without drawing the screen again. */
  const remember = (changes) => history.replaceState(null, "", link({ ...route(), ...changes }));

  Object.assign(viewer, { exported, get, getLarge, deliver, post, follow, followed, link, route, remember });
}
