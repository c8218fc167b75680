// The page. It asks for the overview every second, and keeps what it last knew when there is no answer.
import { html, render, useEffect, useState } from "./preact.js";
import { Charts } from "./charts.js";
import { Flow, FunctionPanel } from "./functions.js";
import { aSecond, fetchOverview } from "./server.js";
import { clock, count, span } from "./words.js";

const HISTORY_MS = 30 * 60_000;

/** The server reads the app every 2 s, so it is in trouble if its last view is this old. */
const OLD_AFTER_MS = 8000;

/** A server that has just started knows nothing of the past, nor yet of the app. */
function merged(known, fresh) {
  const earliest = fresh.history[0]?.time ?? fresh.at;
  const before = (known?.history ?? []).filter(({ time }) => time < earliest && time > fresh.at - HISTORY_MS);
  const figures = fresh.readAt == null && known ? { ...known, at: fresh.at, problems: fresh.problems } : fresh;
  return { ...figures, history: [...before, ...fresh.history] };
}

function useOverview() {
  const [state, setState] = useState({ silentSince: null });
  async function poll() {
    for (;;) {
      try {
        const { overview, mayAct } = await fetchOverview();
        setState((old) => ({ overview: merged(old.overview, overview), mayAct, heardAt: Date.now(), silentSince: null }));
      } catch {
        setState((old) => ({ ...old, silentSince: old.heardAt ?? old.silentSince ?? Date.now() }));
      }
      await aSecond();
    }
  }
  useEffect(() => void poll(), []);
  return state;
}

function Health({ overview, now, silentSince }) {
  const { problems, readAt, functions } = overview;
  const paused = functions.filter(({ status }) => status.paused).map(({ status }) => status.name);
  const [kind, verdict] =
    silentSince ? ["bad", `Not answering since ${clock(silentSince)}`]
    : problems.length > 0 ? ["bad", count(problems.length, "problem")]
    : functions.length === 0 ? ["unsure", "Waiting for an instance to describe the app"]
    : now - readAt > OLD_AFTER_MS ? ["bad", `The app was last read ${span((now - readAt) / 1000)} ago`]
    : paused.length > 0 ? ["unsure", `Paused: ${paused.join(", ")}`]
    : ["good", "All is well"];
  return html`
    <section class="card health ${kind}" aria-label="Health">
      <h2 role="status">${verdict}</h2>
      ${silentSince && html`<p>Check that the scaler or the command still runs. Below is what was last known.</p>`}
      <ul>${problems.map((problem) => html`<li>${problem}</li>`)}</ul>
      <p class="quiet">${overview.reason}</p>
    </section>`;
}

function Decisions({ decisions }) {
  return html`
    <section class="card" aria-label="Decisions">
      <h2>The scaler's decisions</h2>
      <table>
        ${decisions.map(({ time, instances, reason }) => html`
          <tr key=${time}><td class="whole">${clock(time)}</td><td class="whole">${instances}</td><td>${reason}</td></tr>`)}
      </table>
    </section>`;
}

function Console() {
  const { overview, mayAct, heardAt, silentSince } = useOverview();
  useEffect(() => void (document.title = overview?.app || "Millrace"), [overview?.app]);
  if (!overview) {
    return html`<p>${silentSince ? `Not answering since ${clock(silentSince)}` : "Loading…"}</p>`;
  }
  // On the server's clock, which may differ from the browser's.
  const now = overview.at + Date.now() - heardAt;
  const running = overview.instances.length;
  return html`
    <header>
      <h1>${overview.app || "Millrace"}</h1>
      <strong>${overview.wanted == null ? running : `${running} of ${overview.wanted}`} running</strong>
      ${!mayAct && html`<span class="quiet">Read-only. To act, open the address that <code>millrace console</code> or <code>run</code> prints.</span>`}
    </header>
    <${Health} overview=${overview} now=${now} silentSince=${silentSince} />
    <${Flow} functions=${overview.functions} />
    <${Charts} history=${overview.history} />
    ${overview.functions.map((panel) => html`<${FunctionPanel} key=${panel.status.name} panel=${panel} now=${now} mayAct=${mayAct} />`)}
    ${overview.decisions.length > 0 && html`<${Decisions} decisions=${overview.decisions} />`}`;
}

render(html`<${Console} />`, document.body);
