// Drawing the rounds that guards walk.
import { INK } from "../../map/palette.js";
import { middle, same, squareOf } from "../../map/points.js";
import { drawTrail } from "../../map/tokens.js";
import { selected, selection, tokensAt } from "../../play/cast.js";
import { Button } from "../../ui/controls.js";
import { FeetField, NumberField } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { refuse } from "../../ui/notices.js";
import { creatureOf, edit, gm } from "../table.js";

/** @import { Point, Waypoint } from "../../net/types.js" */

/** @param {string} who @param {(old: Waypoint[], at: Point) => Waypoint[]} change */
function changePatrol(who, change) {
  edit(() => {
    const { patrol = [], at } = creatureOf(who) ?? {};
    return [{ who, do: "set", patrol: change(patrol, at ?? [0, 0]) }];
  }, `Change the patrol of ${who}`);
}

/** @type {import("../../map/gestures.js").Tool} */
export const patrolTool = {
  tap(point) {
    const [[token], [walker], at] = [tokensAt(point), selected.value, squareOf(point)];
    if (token && token !== walker) selection.value = [token.id];
    else if (!walker) refuse("First click the creature that will patrol.");
    else if (!token) {
      changePatrol(walker.id, (old, home) => {
        const rest = old.filter((waypoint) => !same(waypoint.at, at));
        if (rest.length < old.length) return rest;
        return [...(old.length ? old : [{ at: home, wait: 0 }]), { at, wait: 0 }];
      });
    }
  },
  home: () => selected.value[0]?.at ?? undefined,
  cursor: (point) => (tokensAt(point).length ? "pointer" : "crosshair"),
};

export function PatrolOptions() {
  const creature = creatureOf(selected.value[0]?.id);
  if (!creature?.patrol.length) return null;
  const who = creature.name;
  /** @param {number} i */
  const waitAt = (i) => (/** @type {number | null} */ rounds) =>
    changePatrol(who, (old) => old.with(i, { ...old[i], wait: rounds ?? 0 }));
  return html`
    ${creature.patrol.map(
      (
        { wait },
        i,
      ) => html`<${NumberField} label="Wait at ${i + 1}" title="Rounds" min="0" placeholder="0" value=${wait || null}
        onValue=${waitAt(i)} />`,
    )}
    <${FeetField} label="Pace" placeholder="speed" value=${creature.sheet.patrol_pace}
      onValue=${(/** @type {string | null} */ patrol_pace) => edit([{ who, do: "set", patrol_pace }])} />
    <${Button} icon="trash" onClick=${() => changePatrol(who, () => [])}>Clear<//>`;
}

/**
 * Waypoints in their order. The way between them is found when it is walked.
 * @param {import("../../map/pen.js").Pen} pen @param {boolean} all
 */
export function drawPatrols(pen, all) {
  for (const { name, patrol, span, offstage } of gm.value.creatures) {
    const chosen = selection.value.includes(name);
    if (!patrol.length || offstage) continue;
    pen.faded(chosen ? 1 : all ? 0.7 : 0.4, () => {
      const loop = [...patrol, patrol[0]].map(({ at }) => at);
      drawTrail(pen, loop, { colour: INK.foe, width: chosen ? 2.5 : 1.5, dash: [8, 6], edged: false }, span);
      if (!chosen && !all) return;
      for (const [i, { at }] of patrol.entries()) pen.text(middle(at, span), String(i + 1), 12, INK.night, INK.foe);
    });
  }
}
