// What has happened, the latest first, with every sum and its rule.
import { address, ask, send } from "../../net/api.js";
import { RuleLinks } from "../../play/rules.js";
import { Button } from "../../ui/controls.js";
import { html } from "../../ui/html.js";
import { useEffect, useState } from "../../vendor/hooks.js";
import { gm, party } from "../table.js";
import { openTelling } from "./telling.js";

/** @import { Entry } from "../../net/types.js" */

export function Log() {
  const { log, history } = gm.value;
  const [earlier, setEarlier] = useState(/** @type {Entry[]} */ ([]));
  useEffect(() => setEarlier([]), [log]);
  const entries = [...earlier, ...log];
  async function readEarlier() {
    const { log: more = [] } = await ask(address("log", { before: entries[0].n, count: 50 }));
    setEarlier([...more, ...earlier]);
  }
  return html`
    ${
      history.redo &&
      html`<${Button} class="next quiet" icon="redo-2"
      onClick=${() => send("redo")}>Next: ${history.redo}<//>`
    }
    ${!history.at && html`<p class="hint first">Drag a token to see its chances, and let go to move it.</p>`}
    <ol class="log">
      ${entries.toReversed().map(
        (entry, i) => html`<${LogEntry} key="${entry.n} ${!i}" entry=${entry}
        latest=${!i} />`,
      )}
    </ol>
    ${entries[0]?.n > 0 && html`<${Button} class="quiet" onClick=${readEarlier}>Earlier<//>`}`;
}

/** @param {{entry: Entry, latest: boolean}} props */
function LogEntry({ entry, latest }) {
  const [open, setOpen] = useState(latest);
  const { n, round, title, by, noticed, lines } = entry;
  return html`
    <li>
      <details open=${open}
        onToggle=${(/** @type {{currentTarget: HTMLDetailsElement}} */ event) => setOpen(event.currentTarget.open)}>
        <summary>
          <span>${title}${by !== "GM" && html` <em class="tag">player</em>`}${noticeTag(noticed)}</span>
          <small>round ${round}</small>
        </summary>
        ${open && lines.map((line) => logLine(line, noticed))}
        ${
          open &&
          !latest &&
          html`<${Button} class="quiet" icon="undo-2"
          onClick=${() => send("history", { to: n })}>Go back to here<//>`
        }
      </details>
    </li>`;
}

/** The party's own finds are no cause for alarm. @param {Entry["noticed"]} noticed */
function noticeTag(noticed) {
  if (!noticed.length) return null;
  const finds = noticed.every(({ observer }) => party.value.includes(observer));
  return finds ? html` <em class="tag">foe found</em>` : html` <em class="tag guessed">noticed</em>`;
}

/** @param {Entry["lines"][0]} line @param {Entry["noticed"]} noticed */
function logLine({ text, rules, pair }, noticed) {
  const telling = noticed.some(({ observer, subject }) => observer === pair?.[0] && subject === pair[1]);
  return html`<p class=${telling ? "noticed" : ""}>
    ${
      party.value.length > 0 &&
      html`<${Button} class="quiet tell" icon="megaphone" label="Tell the players"
      onClick=${() => openTelling(text, pair ?? [])} />`
    }
    ${text} <${RuleLinks} ids=${rules} brief />
  </p>`;
}
