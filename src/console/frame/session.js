// Runs the console from the moment the user signs in until they sign out.

import { Client, wantsOtherKeys } from "../api/client.js";
import { serverButtons } from "../ui/controls.js";
import { button, fill, h } from "../ui/dom.js";
import { Lifetime } from "../ui/lifetime.js";
import { poll } from "../ui/polling.js";
import { errorBanner, toasts } from "../ui/widgets.js";
import { currentPlace } from "./place.js";
import { TopBar } from "./top_bar.js";
import { Workspace } from "./workspace.js";

const POLL_MS = 1000;

export class Session {
  #keys;
  #ending = new AbortController();
  #lifetime = new Lifetime(this.#ending.signal);
  #bar;
  #body = h("div", { class: "columns" });
  #server = h("footer", { class: "hint" });
  #error = errorBanner();
  #scope = "";
  /** @type {Workspace | undefined} */
  #workspace;

  /** @param {Keys | undefined} keys none if the server checks no signatures */
  constructor(keys) {
    this.#keys = keys;
    this.#bar = new TopBar(keys && (() => this.#ending.abort()));
  }

  /** Takes over the page, until the user signs out or the server wants other keys. */
  run() {
    const { signal } = this.#ending;
    const skip = button("Skip to content", () => this.#workspace?.main.focus(), { class: "skip" });
    fill(document.body, skip, this.#bar.element, this.#error.element, this.#body, toasts);
    addEventListener("hashchange", () => this.#navigate(), { signal });
    this.#navigate();
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  }

  #navigate() {
    const { account, region } = currentPlace();
    const scope = `${account}/${region}`;
    if (scope !== this.#scope) {
      this.#scope = scope;
      // A server that checks no signatures takes an access key of 12 digits as the account's id.
      this.#open(new Client(this.#keys ?? { accessKey: account, secretKey: "" }, region));
    }
    this.#workspace?.navigate();
  }

  /** @param {Client} client */
  #open(client) {
    const signal = this.#lifetime.renew();
    const refresh = poll(signal, {
      everyMs: POLL_MS,
      run: async () => {
        const status = await client.status();
        if (!signal.aborted) this.#showStatus(status);
      },
      onError: (error) => (wantsOtherKeys(error) ? this.#ending.abort() : this.#error.show(error)),
    });
    this.#bar.showPlace();
    fill(this.#bar.actions, serverButtons(client, refresh));
    this.#workspace = new Workspace(client, signal);
    const { tables, main } = this.#workspace;
    fill(this.#body, h("aside", {}, tables.element, this.#server), main);
  }

  /** @param {ServerStatus} status */
  #showStatus(status) {
    this.#error.clear();
    this.#bar.showStatus(status);
    document.body.classList.toggle("has-controls", status.TestControls);
    // With --shared, the server ignores the caller's region and reports the one that all share.
    const shared = status.Region !== currentPlace().region;
    fill(
      this.#server,
      shared && h("p", {}, "All accounts and regions share these tables."),
      h("p", {}, `Freshet ${status.Version} on ${status.Backend}`),
    );
  }
}
