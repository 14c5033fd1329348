// Every creature, with the form of the one that is selected.
import { send } from "../../net/api.js";
import { Chip } from "../../play/badges.js";
import { gmsToken, selection, show } from "../../play/cast.js";
import { Button } from "../../ui/controls.js";
import { TextField } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { creatureOf, edit, gm } from "../table.js";
import { addCreature, middleOfView } from "./adding.js";
import { SheetForm } from "./sheet.js";

/** @import { Creature } from "../../net/types.js" */

export function Roster() {
  const { creatures } = gm.value;
  const chosen = selection.value.flatMap((name) => creatureOf(name) ?? []);
  return html`
    <div class="stack">
      <div class="roster">
        ${creatures.map(
          (creature) => html`
            <${Button} key=${creature.name} pressed=${chosen.includes(creature)}
              onClick=${(/** @type {MouseEvent} */ event) => show(creature.name, event.shiftKey)}>
              <${Chip} token=${gmsToken(creature)} />${creature.name}${
                creature.offstage &&
                html`<em
                class="tag">offstage</em>`
              }
            <//>`,
        )}
        <${Button} class="primary" icon="user-plus" onClick=${() => addCreature()}>Add a creature<//>
      </div>
      ${!creatures.length && html`<p class="hint">Add the party first, and then whoever might notice them.</p>`}
      ${chosen.length > 0 && html`<${Handling} chosen=${chosen} />`}
      ${chosen.length === 1 && html`<${Sheet} key=${chosen[0].name} creature=${chosen[0]} />`}
    </div>`;
}

/** One that has no square yet comes in where the GM is looking. @param {Creature} creature */
function entrance({ name: who, at }) {
  const square = !at && middleOfView();
  return [...(square ? [{ who, do: "set", at: square }] : []), { who, do: "add" }];
}

/** @param {{chosen: Creature[]}} props */
function Handling({ chosen }) {
  const who = chosen.map(({ name }) => name);
  async function duplicate() {
    const copies = await Promise.all(
      chosen.map(({ name, at }) => send("creatures", { copy: name, at: at ?? undefined })),
    );
    selection.value = copies.flatMap(({ names }) => names ?? []);
  }
  const offstage = chosen.every((creature) => creature.offstage);
  return html`
    <div class="row handling">
      <h3>${chosen.length > 1 ? `${chosen.length} selected` : who[0]}</h3>
      ${offstage && html`<${Button} class="primary" onClick=${() => edit(chosen.flatMap(entrance))}>Bring in<//>`}
      <${Button} icon="copy" label="Duplicate" hotkey="Control+D" onClick=${duplicate} />
      <${Button} icon="trash" label="Remove" hotkey="Delete Backspace" onClick=${() => edit([{ who, do: "remove" }])} />
    </div>`;
}

/** @param {{creature: Creature}} props */
function Sheet({ creature }) {
  const { name, sheet } = creature;
  /** @type {import("./sheet.js").Change} */
  const change = (key, to) => edit(() => [{ who: name, do: "set", [key]: to(creatureOf(name)?.sheet[key]) }]);
  /** @param {string} to */
  async function rename(to) {
    if (!(await send("rename", { name, to })).refused) selection.value = [to];
  }
  return html`<${SheetForm} sheet=${sheet} change=${change}><${TextField} label="Name" value=${name}
    onValue=${rename} /><//>`;
}
