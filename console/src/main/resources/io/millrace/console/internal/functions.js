// The app's functions: all as one picture, and each with its figures and partitions.
import { html, useState } from "./preact.js";
import { Tools } from "./tools.js";
import { clock, count, number, owner, span } from "./words.js";

/** A hub with many partitions is read 25 a second, so its figures are older without anything being wrong. */
const oldAfterSeconds = (status) => 6 + status.partitions.length / 20;

const MOST_PARTITIONS_UNFOLDED = 32;

const isFailing = (status) => status.hubFault != null || status.deadLetters > 0 || status.partitions.some(({ fault }) => fault);

export function Flow({ functions }) {
  return functions.length > 0 && html`
    <section class="card flow" aria-label="Functions and hubs">
      ${functions.map(({ status, inputs, outputs }) => html`
        <div class="path" key=${status.name}>
          <div>${inputs.map((input) => html`<span class="place">${input}</span>`)}</div>
          <span class="arrow">→</span>
          <span class="function ${isFailing(status) ? "bad" : status.paused ? "unsure" : "good"}">${status.name}</span>
          <span class="arrow">${outputs.length > 0 ? "→" : ""}</span>
          <div>${outputs.map(({ kind, place }) => html`<span class="place">${kind === "eventhub" ? place : `${kind} ${place}`}</span>`)}</div>
        </div>`)}
    </section>`;
}

function Partitions({ partitions }) {
  const [open, setOpen] = useState(partitions.length <= MOST_PARTITIONS_UNFOLDED);
  return html`
    <details open=${open} onToggle=${(event) => setOpen(event.target.open)}>
      <summary>${count(partitions.length, "partition")}</summary>
      ${open && html`
        <table class="partitions">
          <tr><th>Id</th><th>Owner</th><th>Backlog</th><th>Age</th></tr>
          ${partitions.map((partition) => html`
            <tr key=${partition.id}>
              <td class="whole">${partition.id}</td>
              <td title=${partition.owner}>${owner(partition.owner)}${partition.fault && html`<p class="alarm">${partition.fault}</p>`}</td>
              <td class="whole">${number(partition.backlog)}</td>
              <td class="whole">${span(partition.backlogAgeSeconds)}</td>
            </tr>`)}
        </table>`}
    </details>`;
}

export function FunctionPanel({ panel, now, mayAct }) {
  const { status } = panel;
  const age = Math.max(0, now - panel.readAt) / 1000;
  const old = status.hubFault != null || age > oldAfterSeconds(status);
  const figure = (name, value, alarm) => html`<div class=${alarm ? "alarm" : ""}><dt>${name}</dt><dd>${value}</dd></div>`;
  return html`
    <section class="card ${old ? "old" : ""}" aria-label=${status.name}>
      <header>
        <h2>${status.name}${status.paused ? " (paused)" : ""}</h2>
        <span class=${old ? "alarm" : "quiet"}>${old ? "Old figures, read" : "Read"} ${span(age)} ago</span>
      </header>
      <dl>
        ${figure("Backlog", number(status.backlog))}
        ${figure("Arriving a second", number(panel.arriving))}
        ${figure("Handled a second", number(panel.handling))}
        ${status.hub && figure("Dead letters", number(status.deadLetters), status.deadLetters > 0)}
        ${status.nextDue && figure("Next due", clock(status.nextDue))}
      </dl>
      ${mayAct && html`<${Tools} status=${status} />`}
      ${status.partitions.length > 0 && html`<${Partitions} partitions=${status.partitions} />`}
    </section>`;
}
