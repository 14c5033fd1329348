// Who has noticed whom, at a glance.

import { Chip, Sign } from "../../play/badges.js";
import { selected, show, tokens } from "../../play/cast.js";
import { word } from "../../play/game.js";
import { askAbout, isAsked } from "../../play/pair.js";
import { Segments } from "../../ui/controls.js";
import { html } from "../../ui/html.js";
import { remembered } from "../../ui/remembered.js";
import { choices, gm } from "../table.js";

/** @import { Token } from "../../map/tokens.js" */

// With more columns than this there is room for signs only.
const MOST_WORDED = 3;
const MOST_IN_PLACE = 6;
const way = remembered("grid", "party");
const WAYS = [
  ["party", "Foes know"],
  ["foes", "Party knows"],
  ["all", "Everyone"],
];

export function Grid() {
  const { awareness } = gm.value;
  const party = tokens.value.filter(({ kind }) => kind === "party");
  const everyone = way.value === "all" || !party.length;
  // The party is the shorter list, so it runs across either way.
  const turned = way.value === "foes" && !everyone;
  /** @param {Token} row @param {Token} column */
  const pairOf = (row, column) => (turned ? [column.id, row.id] : [row.id, column.id]);
  const columns = everyone ? tokens.value : party;
  const rows = tokens.value.filter((row) => columns.some((column) => awareness[row.id]?.[column.id]));
  // In a list too long to show whole, whoever knows most comes to the top.
  const known = (/** @type {string[]} */ [observer, subject]) =>
    choices.value.awareness.indexOf(awareness[observer]?.[subject]);
  const most = new Map(rows.map((row) => [row, Math.max(...columns.map((column) => known(pairOf(row, column))))]));
  if (rows.length > MOST_IN_PLACE && !everyone) rows.sort((a, b) => Number(most.get(b)) - Number(most.get(a)));
  const worded = columns.length <= MOST_WORDED;

  /** @param {Token} row @param {Token} column */
  function cell(row, column) {
    const [observer, subject] = pairOf(row, column);
    const value = awareness[observer]?.[subject];
    if (!value) return html`<td />`;
    const said = word("awareness", value);
    return html`<td>
      <button type="button" class=${value} aria-pressed=${isAsked(observer, subject)}
        aria-label="${observer} of ${subject}: ${said}"
        title="${observer} of ${subject}: ${said}. Click for the reason." onClick=${() => askAbout(observer, subject)}>
        <${Sign} awareness=${value} />${worded && said}
      </button>
    </td>`;
  }

  return html`
    <section class="grid" aria-label="Who has noticed whom">
      <${Segments} label="Which way" choices=${WAYS} value=${way.value}
        onPick=${(/** @type {string} */ value) => (way.value = value)} />
      ${!rows.length && html`<p class="hint">Once two sides are in play, this shows who has noticed whom.</p>`}
      <div class="scroll" hidden=${!rows.length}>
        <table>
          <thead>
            <tr><td>${turned ? "subject" : "observer"}</td>${columns.map((one) => heading(one, "col", worded))}</tr>
          </thead>
          <tbody>${rows.map(
            (row) => html`<tr
            key=${row.id}>${heading(row, "row", true)}${columns.map((column) => cell(row, column))}</tr>`,
          )}</tbody>
        </table>
      </div>
    </section>`;
}

/** @param {Token} token @param {string} scope @param {boolean} named */
function heading(token, scope, named) {
  return html`<th scope=${scope}>
    <button type="button" title=${token.label} aria-label=${token.label} aria-pressed=${selected.value.includes(token)}
      onClick=${(/** @type {MouseEvent} */ event) => show(token.id, event.shiftKey)}>
      <${Chip} token=${token} />${named && html`<span class="name">${token.label}</span>`}
    </button>
  </th>`;
}
