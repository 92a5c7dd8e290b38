import { needsKeys } from "./client.js";
import { fill, h } from "./dom.js";
import { poll } from "./polling.js";
import { Session } from "./session.js";
import { askForKeys } from "./sign_in.js";
import { emptyState, errorText } from "./widgets.js";

poll(new AbortController().signal, {
  everyMs: 0,
  async run() {
    const keys = (await needsKeys()) ? await askForKeys() : undefined;
    await new Session(keys).run();
  },
  onError(error) {
    const message = emptyState("Waiting for the server", errorText(error));
    fill(document.body, h("main", { class: "centred" }, message));
  },
});
