viewer.part({
  name: "Route",
  overview(shown) {
    const plan = viewer.h("pre.plan");
    shown.attachment("plan").catch((error) => error.message).then((text) => plan.append(text));
    return [viewer.h("p.route", shown.data.join(" ")), plan];
  },
  step: (shown, step) => viewer.h("p.turned", `Turned ${step.data}`),
});
