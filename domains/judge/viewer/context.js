// What stands around an answer: the task above it, as turns if it is a conversation, and the reference beside it.
"use strict";
{
  const { h, fill, format, judge } = viewer;
  /** A reviewer's choice holds from case to case. */
  const isOpen = { task: false, reference: true };

  /** Folded, it shows the last turn, which is what the answer replies to. */
  function task(shown) {
    const [line, body] = [h("span"), h(".turns")];
    const showEnd = () => (body.scrollTop = body.children.length > 1 ? body.scrollHeight : 0);
    const ontoggle = (event) => ((isOpen.task = event.target.open), showEnd());
    function show(turns) {
      fill(line, turns.length > 1 && `${format.counted(turns.length, "turn")} · `, turns.at(-1)?.content.slice(0, 400));
      fill(body, turns.map(({ role, content }) => (role ? judge.turn(role, content) : h("p.text", { dir: "auto" }, content))));
      showEnd();
    }
    shown.attachment("task").then(show, (error) => fill(line, error.message));
    return h("details.task", { open: isOpen.task, ontoggle }, h("summary", h("b", "Task"), line), body);
  }

  function referenceText(shown) {
    const body = h("");
    shown.attachment("reference").then(judge.textPage, viewer.failure).then((paper) => fill(body, paper));
    return body;
  }

  /** Returns the pane, and a button that shows or hides it. */
  function reference(shown) {
    const pane = h("aside.reference", { hidden: !isOpen.reference && "", tabindex: 0 }, h("h3", "Reference"), referenceText(shown));
    function onclick({ currentTarget }) {
      isOpen.reference = pane.hidden;
      pane.hidden = !isOpen.reference;
      currentTarget.setAttribute("aria-pressed", isOpen.reference);
    }
    return { pane, button: h("button.chip", { "aria-pressed": isOpen.reference, onclick }, "Reference") };
  }

  const has = (shown, name) => shown.data.context.includes(name);

  /** For one answer's reader. Either is left out if the case has none. */
  judge.context = (shown) => ({ task: has(shown, "task") && task(shown), ...(has(shown, "reference") && reference(shown)) });

  /** For several answers to one task. */
  judge.shared = (shown) => h(".card.shared", has(shown, "task") && task(shown), has(shown, "reference") && h("aside.reference", h("h3", "Reference"), referenceText(shown)));
}
