// Playing steps, with real dice if the table rolls its own.

import { ask, send } from "../net/api.js";
import { view } from "../net/connection.js";
import { refuse } from "../ui/notices.js";
import { remembered } from "../ui/remembered.js";
import { askForDice } from "./dice.js";
import { word } from "./game.js";

/** @import { Keys, Preview, Step } from "../net/types.js" */

export const realDice = remembered("real dice", false);

/** With real dice a trip is played an action at a time, and these are left when it halts. @type {Step[]} */
let unplayed = [];

/** @param {Step} step */
const travels = (step) => step.do === "end_round" || (["sneak", "move"].includes(step.do) && !("squares" in step));

/** @param {Step} step */
function wantsDice(step) {
  const now = view.value;
  return now?.role === "player" ? now.can.roll.includes(step.do) : realDice.value;
}

/** Resolves to whether it was played. @param {Step} step @param {number} [stride] the most squares to an action */
export async function play(step, stride) {
  unplayed = [];
  if (!wantsDice(step)) return !(await post(step, stride)).refused;
  /** @type {Preview} */
  const { refused, legs } = await ask("preview", { step, stride, odds: false });
  if (refused) refuse(refused);
  return !refused && oneByOne(travels(step) && legs.length > 1 ? legs.map((leg) => leg.step) : [step]);
}

/** @param {Step[]} steps */
export async function playScript(steps) {
  unplayed = [];
  if (steps.some(wantsDice) || view.value?.role === "player") return oneByOne(steps);
  return !(await send("trips", { steps })).refused;
}

/** @param {"go-on" | "alarm" | "stay"} choice */
export async function afterHalt(choice) {
  // biome-ignore lint/suspicious/noThenProperty: the server's name for the choice
  const { refused, halted } = await send("halt", { then: choice });
  if (choice === "go-on" && !refused && !halted) await oneByOne(unplayed);
}

/** @param {Step[]} steps */
async function oneByOne(steps) {
  for (const [i, step] of steps.entries()) {
    const thrown = wantsDice(step) ? await withDice(step) : step;
    /** @type {Keys} */
    const answer = thrown ? await post(thrown) : { refused: true };
    unplayed = answer.halted ? steps.slice(i + 1) : [];
    if (answer.refused) return false;
    if (answer.halted || answer.waiting) break;
  }
  return true;
}

/** @param {Step} step @param {number} [stride] */
function post(step, stride) {
  return travels(step) ? send("trips", { step, stride }) : send("steps", step);
}

/** One roll can call for another, so the GM is asked until none is wanted or one is left blank. @param {Step} step */
async function withDice(step) {
  if (view.value?.role === "player") {
    const { legs = [] } = await ask("preview", { step, odds: false });
    const rolls = [step.who ?? []].flat().flatMap((who) => {
      const roll = { who, for: word("verb", step.do), against: null, edge: legs[0]?.edges[who] };
      return roll.edge ? [roll, roll] : [roll];
    });
    const dice = await askForDice(rolls);
    return dice && (Object.keys(dice).length ? { ...step, dice } : step);
  }
  /** @type {Record<string, number[]>} */
  const dice = {};
  for (;;) {
    const { needed = [] } = await ask("dice", { ...step, dice });
    const faces = needed.length ? await askForDice(needed) : {};
    if (!faces) return null;
    for (const [who, more] of Object.entries(faces)) dice[who] = [...(dice[who] ?? []), ...more];
    if (!needed.length || Object.values(faces).flat().length < needed.length) return { ...step, dice };
  }
}
