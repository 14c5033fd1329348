// The GM's page.
import { view } from "../net/connection.js";
import { selection } from "../play/cast.js";
import { overlay, showOverlay } from "../play/overlays.js";
import { asked } from "../play/pair.js";
import { callOff } from "../play/plan.js";
import { Segments } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { remembered } from "../ui/remembered.js";
import { start } from "../ui/shell.js";
import { computed, effect } from "../vendor/signals.js";
import { Roster } from "./creatures/roster.js";
import { inspected, toolName } from "./prepare/kit.js";
import { Grid } from "./run/grid.js";
import { Log } from "./run/log.js";
import { Reason } from "./run/reason.js";
import { Turns } from "./run/turns.js";
import { SceneForm } from "./scene.js";
import { Stage } from "./stage.js";
import { Start } from "./start.js";
import { atStart, gm, mode, setMode, tab } from "./table.js";
import { TopBar } from "./topbar.js";

const TABS = { log: Log, creatures: Roster, turns: Turns, scene: SceneForm };
const gameId = computed(() => view.value && gm.value.game?.id);
const lastGame = remembered("game", "");

function Page() {
  if (atStart.value || !gameId.value) return html`<${Start} />`;
  return html`<div class="table" key=${gameId.value}><${TopBar} /><${Stage} /><${Panel} /></div>`;
}

function Panel() {
  const playing = mode.value === "play";
  const tabs = [
    ["log", "Log"],
    ["creatures", "Creatures"],
    ["turns", "Turns"],
    ["scene", "Scene"],
  ].filter(([name]) => playing || name === "creatures" || name === "scene");
  return html`
    <aside class="panel">
      ${playing && html`<${Grid} /><${Reason} />`}
      <nav class="tabs">
        <${Segments} label="Panel" choices=${tabs} value=${tab.value}
          onPick=${(/** @type {"log"} */ name) => (tab.value = name)} />
      </nav>
      <div class="scroll" key=${tab.value}><${TABS[tab.value]} /></div>
    </aside>`;
}

/** Escape puts away one thing at a time. */
function putAway() {
  if (callOff()) return;
  if (inspected.value) inspected.value = null;
  else if (mode.value === "prepare" && toolName.value !== "select") toolName.value = "select";
  else if (asked.value) asked.value = null;
  else if (overlay.value) showOverlay(null);
  else selection.value = [];
}

function clearTable() {
  callOff();
  showOverlay(null);
  asked.value = inspected.value = null;
  toolName.value = "select";
}

mode.subscribe(clearTable);
gameId.subscribe((id) => {
  if (!id || id === lastGame.value) return;
  lastGame.value = id;
  selection.value = [];
  clearTable();
  setMode(gm.value.creatures.length > 1 ? "play" : "prepare");
});
effect(() => {
  document.title = gameId.value ? `${gm.value.game?.title} · Unseen` : "Unseen";
});

start(Page, putAway, "Start Unseen again, and use the page that it opens.");
