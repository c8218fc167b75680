// What an operator with the token can do to a function. Whatever changes something asks first.
import { html, useEffect, useRef, useState } from "./preact.js";
import { aSecond, act } from "./server.js";
import { clock, count } from "./words.js";

/** Outputs of a function with state leave a moment after their event counts as handled. */
const LOOKS_AFTER_HANDLED = 3;

const pretty = (json) => html`<pre>${JSON.stringify(json, null, 2)}</pre>`;

/** Gives a dialog, and a function that asks a question in it and resolves to whether the user agreed. */
function useConfirm() {
  const dialog = useRef();
  const [question, setQuestion] = useState();
  useEffect(() => question && dialog.current.showModal(), [question]);
  const answer = (agreed) => () => {
    question.resolve(agreed);
    dialog.current.close();
  };
  const view = html`
    <dialog ref=${dialog} onCancel=${answer(false)}>
      <p>${question?.text}</p>
      <button onClick=${answer(false)}>Cancel</button> <button class="main" onClick=${answer(true)}>Go ahead</button>
    </dialog>`;
  return [view, (text) => new Promise((resolve) => setQuestion({ text, resolve }))];
}

/** Gives an output, and a function that runs a task. The task is given a way to show things there, until another starts. */
function useOutput() {
  const [shown, setShown] = useState();
  const latest = useRef();
  async function run(task) {
    latest.current = task;
    const show = (content) => {
      if (latest.current === task) setShown(content);
      return latest.current === task;
    };
    show(null);
    await task(show).catch((failure) => show(html`<p class="alarm">${failure.message}</p>`));
  }
  return [html`<output>${shown}</output>`, run];
}

const onSubmit = (handle) => (event) => {
  event.preventDefault();
  handle(Object.fromEntries(new FormData(event.target)));
};

function Letter({ letter, cause, call }) {
  const [output, run] = useOutput();
  const load = (event) => event.target.open && run(async (show) => show(pretty(await call("letter", { letter }))));
  return html`
    <details onToggle=${load}>
      <summary>${clock(letter.failedAt)}, partition ${letter.partition}, event ${letter.sequenceNumber}${letter.error.slice(cause.length)}</summary>
      ${output}
    </details>`;
}

function Letters({ status, call, confirm, run }) {
  const [causes, setCauses] = useState();
  useEffect(() => void call("letters").then(setCauses, (failure) => run(() => Promise.reject(failure))), [status.deadLetters]);

  const change = (cause, question, carryOut) => () => run(async (show) => {
    const { count: letters, until } = await call("count", { cause });
    if (await confirm(question(count(letters, "dead letter")))) {
      await carryOut({ cause, until }, show);
      setCauses(await call("letters"));
    }
  });
  async function redrive(choice, show) {
    const id = await call("redrive", choice);
    let outcome = "";
    while (show(outcome || "The redrive is under way…") && !outcome.startsWith("Redrive done")) {
      await aSecond();
      outcome = await call("redrive-outcome", { id });
    }
  }
  const purge = async (choice, show) => show(await call("purge", choice));

  return causes?.length === 0 ? html`<p>There are no dead letters.</p>` : causes?.map(({ cause, count: letters, partitions, latest }) => html`
    <article key=${cause}>
      <h3>${letters} × ${cause.replace(/^[\w.]*\./, "")}</h3>
      <p class="quiet">In ${partitions.length === 1 ? "partition" : "partitions"} ${partitions.join(", ")}</p>
      <button onClick=${change(cause, (some) => `Call ${status.name} once more for ${some}?`, redrive)}>Redrive</button>${" "}
      <button onClick=${change(cause, (some) => `Delete ${some} for good?`, purge)}>Purge</button>
      ${latest.map((letter) => html`<${Letter} key=${`${letter.partition} ${letter.sequenceNumber} ${letter.part}`} letter=${letter} cause=${cause} call=${call} />`)}
    </article>`);
}

function State({ call, run }) {
  return html`
    <form onSubmit=${onSubmit((form) => run(async (show) => show(pretty(await call("state", form)))))}>
      <label>Key <input name="key" /></label>
      <button class="main">Look up</button>
    </form>`;
}

function Send({ status, call, confirm, run }) {
  const send = (form) => run(async (show) => {
    if (!(await confirm(`Send this to ${status.hub}? All that read the hub will get it.`))) return;
    const id = await call("send", form);
    for (let looks = LOOKS_AFTER_HANDLED; looks > 0; await aSecond()) {
      const { state, text, outputs } = await call("outcome", { id });
      const current = show(html`
        <p class=${state === "DEAD_LETTER" ? "alarm" : ""}>${text}</p>
        ${outputs.length > 0 && html`<p>Its hubs have since got:</p><pre>${outputs.join("\n")}</pre>`}`);
      looks = current ? looks - (state === "WAITING" ? 0 : 1) : 0;
    }
  });
  return html`
    <form onSubmit=${onSubmit(send)}>
      <label>Partition key (optional) <input name="key" /></label>
      <label>Body <textarea name="body" rows="4"></textarea></label>
      <button class="main">Send to ${status.hub}</button>
    </form>`;
}

const TOOLS_FOR_HUBS = { "Dead letters": Letters, "State of a key": State, "Test event": Send };

export function Tools({ status }) {
  const [chosen, choose] = useState();
  const [dialog, confirm] = useConfirm();
  const [output, run] = useOutput();
  const call = (action, args) => act(action, { function: status.name, ...args });
  const togglePause = () => run(async () => {
    const question = status.paused ? `Resume ${status.name}?` : `Pause ${status.name} on every instance, until it is resumed?`;
    if (await confirm(question)) await call(status.paused ? "resume" : "pause");
  });
  const toggle = (name) => () => run(async () => choose(chosen === name ? null : name));
  return html`
    <nav>
      <button onClick=${togglePause}>${status.paused ? "Resume" : "Pause"}</button>
      ${status.hub && Object.keys(TOOLS_FOR_HUBS).map((name) => html`
        <button aria-pressed=${chosen === name} onClick=${toggle(name)}>${name}</button>`)}
    </nav>
    ${chosen && html`<${TOOLS_FOR_HUBS[chosen]} status=${status} call=${call} confirm=${confirm} run=${run} />`}
    ${output}${dialog}`;
}
