// The Select tool, and the card for the wall or light that it picks.
import { farCorner } from "../../map/camera.js";
import { INK } from "../../map/palette.js";
import { disc } from "../../map/pen.js";
import { same } from "../../map/points.js";
import { pathOf } from "../../map/walls.js";
import { send } from "../../net/api.js";
import { selected, selection, tokensAt } from "../../play/cast.js";
import { goal, place } from "../../play/plan.js";
import { drawLasso, grabTokens, selectAt, working } from "../../play/tool.js";
import { Button, Segments } from "../../ui/controls.js";
import { Check, FeetField, NumberField, Select } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { spoken } from "../../ui/words.js";
import { computed, signal } from "../../vendor/signals.js";
import { choices, edit, gm, tab } from "../table.js";
import { ends, inspected, lightAt, lights, wallAt, walls } from "./kit.js";
import { changeLight, lamp } from "./lights.js";
import { outlineOf } from "./walls.js";

/** @import { Light, Point, Wall } from "../../net/types.js" */

const wholeOutline = signal(false);

/** @param {{from: Point | null, to: Point | null}} a @param {Wall} b */
const samePlace = (a, b) => same(a.from, b.from) && same(a.to, b.to);

const wall = computed(() => {
  const sought = inspected.value;
  return sought && "wall" in sought ? walls().find((other) => samePlace(other, sought.wall)) : undefined;
});
const light = computed(() => {
  const sought = inspected.value;
  return sought && "light" in sought ? lights().find(({ point }) => same(point, sought.light)) : undefined;
});
const outline = computed(() => (wall.value ? outlineOf(wall.value) : []));
const pieces = computed(() => outline.value.slice(0, wholeOutline.value ? undefined : 1));

/** @param {Point} to */
async function drop(to) {
  const sent = { to, sent: true };
  goal.value = sent;
  await place(to);
  if (goal.value === sent) goal.value = null;
}

/** @type {import("../../map/gestures.js").Tool} */
export const picker = {
  grab: (point, held) => grabTokens(point, held, drop) ?? lamp.grab?.(point, held),
  tap(point, held) {
    inspected.value = null;
    wholeOutline.value = false;
    if (selectAt(point, held)) {
      tab.value = "creatures";
      return;
    }
    const [light, wall] = [lightAt(point), wallAt(point)];
    inspected.value = light ? { light: light.point } : wall ? { wall } : null;
    selection.value = [];
  },
  home: () => selected.value[0]?.at ?? undefined,
  cursor: (point) => (tokensAt(point).length || lightAt(point) ? "grab" : wallAt(point) ? "pointer" : ""),
  draw(pen) {
    drawLasso(pen);
    lamp.draw?.(pen);
    pen.stroke(pathOf(pieces.value), { colour: `${INK.flame}88`, width: 14 });
    if (light.value) pen.stroke(disc(light.value.point, 18 / pen.scale), { colour: INK.paper, edged: true });
  },
};

export function Inspector() {
  const piece = wall.value ?? light.value;
  if (!piece) return null;
  const keys = light.value ? { lights: [light.value.data] } : { walls: pieces.value.map(ends) };
  return html`
    <section class="composer float ${farCorner("point" in piece ? piece.point : piece.from)}"
      aria-label="The chosen ${light.value ? "light" : "wall"}">
      <header>
        <h3>${spoken(piece.kind)}</h3>
        <${Button} class="quiet" icon="trash" label="Erase it" hotkey="Delete Backspace"
          onClick=${() => edit([{ do: "remove", ...keys }], "Erase")} />
        <${Button} class="quiet" icon="x" label="Put away" onClick=${() => (inspected.value = null)} />
      </header>
      ${wall.value ? html`<${WallForm} wall=${wall.value} />` : html`<${LightForm} light=${light.value} />`}
    </section>`;
}

/** @param {{wall: Wall}} props */
function WallForm({ wall }) {
  const door = gm.value.doors.find((door) => samePlace(door, wall));
  /** @param {{kind?: string, secret?: boolean}} keys */
  const change = (keys) => send("walls", { walls: pieces.value.map(ends), ...keys });
  return html`
    <${Segments} label="Kind" choices=${choices.value.walls.map((kind) => [kind, spoken(kind)])} value=${wall.kind}
      onPick=${(/** @type {string} */ kind) => change({ kind })} />
    ${
      door &&
      html`<div class="fields">
        <${Check} label="Open" value=${door.open} onValue=${() => edit([working(door)])} />
        <${Check} label="Secret" value=${wall.secret}
          onValue=${(/** @type {boolean} */ secret) => change({ secret })} />
      </div>`
    }
    ${
      outline.value.length > 1 &&
      html`<${Check} label="All ${outline.value.length} pieces of this outline" value=${wholeOutline.value}
        onValue=${(/** @type {boolean} */ on) => (wholeOutline.value = on)} />`
    }`;
}

/** @param {{light: Light}} props */
function LightForm({ light }) {
  /** @param {string} key */
  const of = (key) => ({
    value: light.data[key],
    onValue: (/** @type {unknown} */ value) => changeLight(light, { [key]: value }, "Change a light"),
  });
  return html`
    <div class="fields">
      <${Select} label="Kind" choices=${choices.value.lights} ...${of("kind")} value=${light.kind} />
      <${Check} label="Lit" ...${of("lit")} value=${light.lit} />
      <${FeetField} label="Bright to" placeholder="by kind" ...${of("bright")} />
      <${FeetField} label="Dim to" placeholder="by kind" ...${of("dim")} />
      <${NumberField} label="Cone, degrees" placeholder="360" ...${of("angle")} />
      <${NumberField} label="Facing, 90 is east" placeholder="0" ...${of("facing")} />
      <${Check} label="Spreads darkness" ...${of("darkness")} />
      <${Check} label="Passes walls" ...${of("through_walls")} />
    </div>`;
}
