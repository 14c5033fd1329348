// Bringing in a map, and saying what was read from it and what was guessed.
import { address, send } from "../net/api.js";
import { prose } from "../play/rules.js";
import { Button } from "../ui/controls.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { NumberField, Select, TextField } from "../ui/fields.js";
import { html } from "../ui/html.js";
import { capital } from "../ui/words.js";
import { useEffect, useState } from "../vendor/hooks.js";
import { atStart, edit, gm } from "./table.js";

/** @import { Finding, Keys } from "../net/types.js" */
/** @typedef {{file: File, path: string, options: Keys}} Upload */

/** @param {File} file @param {string} path @param {Keys} options */
export async function importFile(file, path, options = {}) {
  const answer = await send(address(path, { name: file.name, ...options }), file);
  const upload = { file, path, options };
  if (answer.needs)
    openDialog(`About ${file.name}`, html`<${Question} ...${upload} needs=${answer.needs} why=${answer.refused} />`);
  if (answer.refused) return;
  atStart.value = false;
  if (answer.findings?.length)
    openDialog(`Read ${file.name}`, html`<${Report} ...${upload} findings=${answer.findings} />`);
  else closeDialog();
}

/** @param {Upload & {needs: string, why: string}} props */
function Question({ file, path, options, needs, why }) {
  const [value, setValue] = useState(/** @type {string | number | null} */ (null));
  const [pixels, setPixels] = useState(0);
  useEffect(() => {
    // A picture that the browser cannot open can still be measured in pixels to a square.
    if (needs === "grid")
      createImageBitmap(file).then(
        ({ width }) => setPixels(width),
        () => {},
      );
  }, [file]);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    importFile(file, path, { ...options, [needs]: value });
  }
  return html`
    <form class="stack" onSubmit=${submit}>
      ${
        needs === "grid"
          ? html`<p>A picture does not say how big its squares are. Give either figure.</p>
            <div class="row">
              ${
                pixels > 0 &&
                html`<${NumberField} live autofocus label="Squares across" min="1" step="any"
                value=${value && Number((pixels / Number(value)).toFixed(3))}
                onValue=${(/** @type {number | null} */ across) => setValue(across ? pixels / across : null)} />`
              }
              <${NumberField} live required label="Pixels to a square" min="1" step="any"
                value=${value && Number(Number(value).toFixed(3))} onValue=${setValue} />
            </div>`
          : html`<p>${capital(why)}</p><${TextField} live required label="Which one" value=${value}
            onValue=${setValue} />`
      }
      <${Button} type="submit" class="primary">Use this map<//>
    </form>`;
}

/** @param {Upload & {findings: Finding[]}} props */
function Report({ file, options, findings }) {
  const { rules: _, ...kept } = options;
  /** @param {string} key */
  const again = (key) => (/** @type {string | null} */ value) => importFile(file, "map", { ...kept, [key]: value });
  return html`
    <${Findings} findings=${findings} />
    ${gm.value.map && html`<${GeneralLight} />`}
    ${
      /vtt$/i.test(file.name) &&
      html`<div class="row">
        <${Select} label="Open portals are" blank="As guessed" value=${options.portals} onValue=${again("portals")}
          choices=${[["window", "Windows"], ["door", "Closed doors"], ["open", "Open doors"]]} />
        <${Select} label="Furniture and objects are" blank="As guessed" value=${options.objects}
          onValue=${again("objects")}
          choices=${[["wall", "Walls"], ["low", "Low cover"], ["none", "Left out"]]} />
      </div>`
    }
    <p class="hint">To change one piece, choose a tool such as Door and click it.</p>
    <${Button} class="primary" autofocus onClick=${closeDialog}>To the table<//>`;
}

/** Few map files say it, and it matters more than anything else on them. */
export function GeneralLight() {
  return html`<${Select} label="General light" choices=${["bright", "normal", "dim", "dark"]}
    value=${gm.value.setting?.light}
    onValue=${(/** @type {string} */ light) => edit([{ do: "set", light }])} />`;
}

/** @param {{findings: Finding[]}} props */
export function Findings({ findings }) {
  return html`<ul class="findings">
    ${findings.map(
      ({ kind, text }) => html`<li><em
      class="tag ${kind}">${kind}</em><span>${prose(capital(text))}</span></li>`,
    )}
  </ul>`;
}
