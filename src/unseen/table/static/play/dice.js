// Asking for the faces of real dice.

import { Button } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { spoken } from "../ui/words.js";
import { useEffect, useState } from "../vendor/hooks.js";
import { labelOf } from "./cast.js";
import { word } from "./game.js";

/** @typedef {{who: string, for: string, against: string | null, edge?: string | null}} Roll */
/** @typedef {Record<string, number[]> | null} Faces each roller's, in order; null if the step is called off */

/** @param {Roll[]} rolls @returns {Promise<Faces>} */
export function askForDice(rolls) {
  return new Promise((resolve) => openDialog("Roll the dice", html`<${DiceForm} rolls=${rolls} done=${resolve} />`));
}

/** @param {Roll} roll */
function purpose({ for: skill, against, edge }) {
  return [spoken(word("skill", skill)), against && `against ${against}`, edge && `with ${edge}`]
    .filter(Boolean)
    .join(" ");
}

/** @param {{rolls: Roll[], done: (faces: Faces) => void}} props */
function DiceForm({ rolls, done }) {
  const [typed, setTyped] = useState(rolls.map(() => ""));
  useEffect(() => () => done(null), []);
  // A creature's dice are taken in order, so one cannot be given after one that is left to the table.
  const skipped = rolls.map(({ who }, i) => rolls.some((roll, j) => j < i && roll.who === who && !typed[j]));

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    /** @type {Record<string, number[]>} */
    const faces = {};
    for (const [i, { who }] of rolls.entries()) {
      if (typed[i] && !skipped[i]) faces[who] = [...(faces[who] ?? []), Number(typed[i])];
    }
    done(faces);
    closeDialog();
  }

  return html`
    <form class="stack" onSubmit=${submit}>
      <p class="hint">Type each d20 as it fell, without its bonus. Any that you leave blank is rolled for you.</p>
      ${rolls.map(
        (roll, i) => html`
          <label class="die">
            <span><b>${labelOf(roll.who)}</b> ${purpose(roll)}</span>
            <input type="number" min="1" max="20" inputmode="numeric" placeholder="d20" autofocus=${i === 0}
              disabled=${skipped[i]} value=${typed[i]}
              onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) =>
                setTyped(typed.with(i, event.currentTarget.value))} />
          </label>`,
      )}
      <${Button} type="submit" class="primary" icon="dices">Play<//>
    </form>`;
}
