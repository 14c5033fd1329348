// Telling players something that their characters would not otherwise know.
import { send } from "../../net/api.js";
import { Button } from "../../ui/controls.js";
import { closeDialog, openDialog } from "../../ui/dialog.js";
import { Check } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { useState } from "../../vendor/hooks.js";
import { party } from "../table.js";

/** @param {string} text @param {string[]} concerned the party is told, if none of these belongs to it */
export function openTelling(text, concerned) {
  const everyone = party.value.map(({ name }) => name);
  const some = everyone.filter((name) => concerned.includes(name));
  openDialog("Tell the players", html`<${Telling} first=${text} hearers=${some.length ? some : everyone} />`);
}

/** @param {{first: string, hearers: string[]}} props */
function Telling({ first, hearers }) {
  const [text, setText] = useState(first);
  const [to, setTo] = useState(hearers);
  const tell = async () => (await send("tell", { to, text })).refused || closeDialog();
  return html`
    <label class="field">
      <span>They get these very words</span>
      <textarea rows="4" autofocus value=${text}
        onInput=${(/** @type {{currentTarget: HTMLTextAreaElement}} */ event) => setText(event.currentTarget.value)} />
    </label>
    <div class="row wrap">
      ${party.value.map(
        ({ name }) => html`<${Check} label=${name} value=${to.includes(name)}
          onValue=${(/** @type {boolean} */ on) => setTo(on ? [...to, name] : to.filter((other) => other !== name))} />`,
      )}
    </div>
    <${Button} class="primary" icon="megaphone" onClick=${tell}>Tell them<//>`;
}
