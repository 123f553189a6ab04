// Which of a workload's choices mattered, and time against one of them.

import { h } from "../app/dom.js";
import { choiceChart } from "../charts/choice.js";
import { emptyState, loaded, panel, shareBar } from "../parts/widgets.js";

/**
 * @param {Page} page
 * @param {Workload} workload
 */
export function choicesPanel(page, workload) {
  return panel(
    {
      title: "Choices that mattered",
      note: "The share of the variation in time that each accounts for by itself",
    },
    loaded(page.store.choices(workload.id), (all) => {
      const choices = all.choices.filter(({ values }) => values.length > 1);
      if (choices.length === 0) return emptyState("No choice has been varied yet");
      const chosen = choices.find(({ name }) => name === page.params.get("choice")) ?? choices[0];
      return h(
        "div.choices",
        h(
          "div.ranking",
          { role: "group", "aria-label": "Choices" },
          choices.map((choice) => choiceButton(page, choice, choice === chosen)),
        ),
        choiceChart(chosen),
      );
    }),
  );
}

/**
 * @param {Page} page
 * @param {Choice} choice
 * @param {boolean} isChosen
 */
function choiceButton(page, { name, best_value, importance }, isChosen) {
  return h(
    "button",
    { key: name, "aria-pressed": isChosen, onclick: () => page.set({ choice: name }) },
    h(
      "code",
      name,
      best_value !== null && h("span.muted", { title: "The best's answer" }, ` = ${best_value}`),
    ),
    shareBar(importance),
  );
}
