import { LitElement, html, css } from 'lit';
import { JsonRpc } from 'jsonrpc';
import { functions } from 'build-time-data';

/** Lists the app's functions, and sends a test event to one's hub. */
export class QwcMillraceFunctions extends LitElement {
    static properties = { outcome: { state: true } };

    static styles = css`
        :host { display: grid; gap: 1.5em; padding: 1em; max-width: 60em; }
        table { border-collapse: collapse; }
        th, td { text-align: left; padding: 0.4em 1.5em 0.4em 0; border-bottom: 1px solid var(--lumo-contrast-10pct); }
        form, label { display: grid; gap: 0.4em; }
        form { gap: 1em; }
        input, select, textarea, button { font: inherit; padding: 0.4em; }
        textarea { font-family: monospace; }
        button { justify-self: start; }
    `;

    rpc = new JsonRpc(this);

    render() {
        const hubs = [...new Set(functions.map(each => each.hub))];
        return html`
            <table>
                <tr><th>Function</th><th>Code</th><th>Hub</th><th>Consumer group</th><th>Outputs</th></tr>
                ${functions.map(each => html`
                    <tr><td>${each.name}</td><td>${each.code}</td><td>${each.hub}</td><td>${each.group}</td><td>${each.outputs}</td></tr>`)}
            </table>
            <form @submit=${this.send}>
                <label>Hub <select name="hub">${hubs.map(hub => html`<option>${hub}</option>`)}</select></label>
                <label>Partition key (optional) <input name="key"></label>
                <label>Body <textarea name="body" rows="6"></textarea></label>
                <button>Send a test event</button>
                <output>${this.outcome}</output>
            </form>`;
    }

    send(event) {
        event.preventDefault();
        this.outcome = '';
        this.rpc.send(Object.fromEntries(new FormData(event.target))).then(response => this.outcome = response.result);
    }
}

customElements.define('qwc-millrace-functions', QwcMillraceFunctions);
