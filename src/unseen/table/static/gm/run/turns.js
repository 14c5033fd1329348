// Open turns for exploring, and an order of turns for a fight.
import { send } from "../../net/api.js";
import { view } from "../../net/connection.js";
import { Chip } from "../../play/badges.js";
import { selection, tokenOf, tokens } from "../../play/cast.js";
import { Button } from "../../ui/controls.js";
import { NumberField } from "../../ui/fields.js";
import { html } from "../../ui/html.js";
import { useState } from "../../vendor/hooks.js";
import { computed } from "../../vendor/signals.js";
import { gm } from "../table.js";

// Whoever's turn it is comes to hand.
computed(() => view.value?.order?.current).subscribe((name) => {
  if (name) selection.value = [name];
});

export function Turns() {
  return gm.value.order ? html`<${Order} ...${gm.value.order} />` : html`<${Exploring} />`;
}

function Exploring() {
  const [scores, setScores] = useState(/** @type {Record<string, number | null>} */ ({}));
  const fighters = tokens.value.filter(({ traits }) => !traits.includes("down"));
  const names = fighters.map(({ id }) => id).sort((a, b) => (scores[b] ?? -99) - (scores[a] ?? -99));
  return html`
    <div class="stack">
      <p class="hint">Turns are open: anyone may act, and End round walks the patrols. For a fight, type in
        initiative, or arrange the order afterwards.</p>
      <${Button} class="primary" icon="swords" onClick=${() => send("order", { names })}>Start a fight<//>
      <div class="fields">
        ${fighters.map(
          ({
            id,
          }) => html`<${NumberField} live key=${id} label=${id} step="any" placeholder="initiative" value=${scores[id]}
            onValue=${(/** @type {number | null} */ score) => setScores({ ...scores, [id]: score })} />`,
        )}
      </div>
    </div>`;
}

/** @param {import("../../net/types.js").Order} props */
function Order({ names, current }) {
  /** @param {string[]} order @param {string | null} [next] */
  const arrange = (order, next = current) =>
    send("order", { names: order, current: next && order.includes(next) ? next : undefined });
  /** @param {number} i */
  const swap = (i) => arrange(names.with(i, names[i + 1]).with(i + 1, names[i]));
  return html`
    <div class="stack">
      <ol class="order">
        ${names.map((name, i) => {
          const token = tokenOf(name);
          return html`<li key=${name} class="row">
            <${Button} class="quiet" hint="Make it this creature's turn" pressed=${name === current}
              onClick=${() => arrange(names, name)}>
              ${token && html`<${Chip} token=${token} />`}${name}${name === current && html`<em class="tag">now</em>`}
            <//>
            <${Button} class="quiet" icon="chevron-up" label="${name} earlier" disabled=${i === 0}
              onClick=${() => swap(i - 1)} />
            <${Button} class="quiet" icon="chevron-down" label="${name} later" disabled=${i === names.length - 1}
              onClick=${() => swap(i)} />
            <${Button} class="quiet" icon="x" label="${name} leaves the fight"
              onClick=${() => arrange(names.toSpliced(i, 1), name === current ? names[i + 1] : current)} />
          </li>`;
        })}
      </ol>
      <div class="row wrap">
        ${tokens.value
          .filter(({ id }) => !names.includes(id))
          .map(
            ({ id }) => html`<${Button} icon="plus"
          onClick=${() => arrange([...names, id])}>${id}<//>`,
          )}
        <${Button} onClick=${() => send("order", { names: [] })}>End the fight<//>
      </div>
    </div>`;
}
