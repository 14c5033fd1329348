// New creatures, from a form, a pasted stat block or a file.
import { screen, toMap } from "../../map/camera.js";
import { squareOf } from "../../map/points.js";
import { address, ask, send } from "../../net/api.js";
import { selection } from "../../play/cast.js";
import { Button, dropping, FileButton } from "../../ui/controls.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { NumberField, Select, TextArea, TextField } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { capital } from "../../ui/words.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { Findings } from "../importing.js";
import { gm } from "../table.js";
import { SheetForm, withKey } from "./sheet.js";

/** @import { Finding, Keys, Point } from "../../net/types.js" */
/** @typedef {{creatures?: Keys[], findings?: Finding[], refused?: string}} Reading */

const MOST_AT_ONCE = 50;

/** @param {Point} [at] */
export function addCreature(at) {
  openDialog("Add a creature", html`<${Adding} at=${at ?? middleOfView()} />`, true);
}

export function middleOfView() {
  const { map } = gm.value;
  if (!map) return undefined;
  const [x, y] = squareOf(toMap([screen.value.width / 2, screen.value.height / 2]));
  return [Math.max(0, Math.min(x, map.width - 1)), Math.max(0, Math.min(y, map.height - 1))];
}

/** The first creature is taken for a player's, and the rest for foes. */
function likelySide() {
  const sides = gm.value.creatures.map(({ side }) => side);
  return sides.includes("party") ? (sides.findLast((side) => side !== "party") ?? "guards") : "party";
}

/** @param {{at?: Point}} props */
function Adding({ at }) {
  const [sheet, setSheet] = useState(/** @type {Keys} */ ({ side: likelySide() }));
  const [count, setCount] = useState(/** @type {number | null} */ (1));
  const [pasted, setPasted] = useState("");
  const [{ creatures = [], findings = [], refused }, setReading] = useState(/** @type {Reading} */ ({}));
  const [picked, setPicked] = useState("0");

  /** @param {Keys} found */
  const take = (found) => setSheet((old) => ({ ...found, side: old.side }));
  /** @param {Reading} reading */
  function show(reading) {
    setReading(reading);
    setPicked("0");
    if (reading.creatures?.length) take(reading.creatures[0]);
  }
  const readFile = async (/** @type {File[]} */ [file]) =>
    show(await ask(address("sheets", { name: file.name }), file));
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const reading = pasted.trim() && (await ask("sheets", new Blob([pasted])));
      if (reading && wanted) show(reading);
    }, 200);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [pasted]);

  /** @param {Keys[]} sheets */
  async function add(sheets) {
    const { refused, names } = await send("creatures", {
      creatures: sheets.map((one) => ({ ...one, side: sheet.side, at })),
    });
    if (refused) return;
    selection.value = names;
    closeDialog();
  }
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    add(Array(count ?? 1).fill({ ...sheet, name: sheet.name?.trim() || (sheet.side === "party" ? "hero" : "guard") }));
  }
  /** @type {import("./sheet.js").Change} */
  const change = (key, to) => setSheet((old) => withKey(old, key, to(old[key])));
  /** @param {string} index */
  function pick(index) {
    setPicked(index);
    take(creatures[Number(index)]);
  }

  return html`
    <form class="columns" onSubmit=${submit} ...${dropping(readFile)}>
      <div class="stack">
        <${SheetForm} sheet=${sheet} change=${change}>
          <${TextField} live autofocus label="Name" value=${sheet.name}
            onValue=${(/** @type {string} */ name) => change("name", () => name)} />
        <//>
        <div class="row ends">
          <${NumberField} live label="How many" min="1" max=${MOST_AT_ONCE} value=${count} onValue=${setCount} />
          <${Button} type="submit" class="primary" icon="user-plus">Add<//>
        </div>
      </div>
      <div class="stack">
        <${TextArea} label="Or paste a stat block" rows="9" value=${pasted} onValue=${setPasted}
          placeholder="Pathfinder, 4e or 5e, as it comes from a book or a website" />
        <${FileButton} icon="file-text" onFiles=${readFile}>Or choose a sheet or bestiary<//>
        ${refused && html`<p class="why" role="alert">${capital(refused)}</p>`}
        ${
          creatures.length > 1 &&
          html`<div class="row ends">
            <${Select} label="${creatures.length} creatures found" value=${picked} onValue=${pick}
              choices=${creatures.map(({ name }, i) => [String(i), name])} />
            ${creatures.length <= MOST_AT_ONCE && html`<${Button} onClick=${() => add(creatures)}>Add them all<//>`}
          </div>`
        }
        ${creatures.length === 1 && html`<${Findings} findings=${findings} />`}
      </div>
    </form>`;
}
