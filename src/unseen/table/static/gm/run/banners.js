// What waits for the GM's word: a halted move, a player who was noticed, a move to approve.
import { send } from "../../net/api.js";
import { afterHalt } from "../../play/acting.js";
import { Button, Icon } from "../../ui/controls.js";
import { html } from "../../ui/html.js";
import { signal } from "../../vendor/signals.js";
import { gm } from "../table.js";
import { openTelling } from "./telling.js";

/** @import { Entry } from "../../net/types.js" */

const MOST_ALERTS = 3;
const dismissed = signal(/** @type {string[]} */ ([]));

/** After an undo, a number is used again. @param {Entry} entry */
const keyOf = (entry) => `${entry.n} ${entry.alert?.text}`;

export function Banners() {
  const { halt, requests, log, round } = gm.value;
  const alerts = log.filter((entry) => entry.alert && entry.round === round && !dismissed.value.includes(keyOf(entry)));
  return html`
    ${
      halt &&
      html`<section class="banner float urgent" role="alert" aria-label="Halted">
        <${Icon} name="eye" /><p>${halt.text}</p>
        <${Button} class="primary" onClick=${() => afterHalt("go-on")}>Go on<//>
        ${
          halt.alarm &&
          html`<${Button} icon="bell-ring" hint="${halt.alarm} cries out"
          onClick=${() => afterHalt("alarm")}>Raise the alarm<//>`
        }
        <${Button} onClick=${() => afterHalt("stay")}>Stop here<//>
      </section>`
    }
    ${alerts.slice(-MOST_ALERTS).map(alertBanner)}
    ${requests.map(
      ({
        id,
        link,
        text,
      }) => html`<section key=${id} class="banner float" role="alert" aria-label="Request from ${link}">
        <${Icon} name="hand" /><p>${text}</p>
        <${Button} class="primary" onClick=${() => send(`requests/${id}`, { approve: true })}>Allow<//>
        <${Button} onClick=${() => send(`requests/${id}`, { approve: false })}>Decline<//>
      </section>`,
    )}`;
}

/** @param {Entry} entry */
function alertBanner(entry) {
  const { n, alert, noticed } = entry;
  const dismiss = () => (dismissed.value = [...dismissed.value, keyOf(entry)]);
  const rewind = async () => (await send("rewind", { n })).refused || dismiss();
  return html`<section key=${n} class="banner float urgent" role="alert" aria-label="Noticed">
    <${Icon} name="eye" /><p>${alert?.text}</p>
    ${
      alert?.square &&
      html`<${Button} icon="rotate-ccw" hint="Take the move back to where it was noticed"
      onClick=${rewind}>Rewind<//>`
    }
    <${Button} icon="megaphone" onClick=${() =>
      openTelling(
        "You have been noticed.",
        noticed.map(({ subject }) => subject),
      )}>Tell<//>
    <${Button} class="quiet" icon="x" label="Dismiss" onClick=${dismiss} />
  </section>`;
}
