// One account and region: its tables at the side, and the chosen one in the middle.

import { listTables } from "../api/listings.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { Lifetime } from "../ui/lifetime.js";
import { poll } from "../ui/polling.js";
import { emptyState, errorText } from "../ui/widgets.js";
import { currentPlace, linkTo } from "./place.js";
import { TableList } from "./table_list.js";
import { TablePage } from "./table_page.js";

/** @import { Client } from "../api/client.js" */

const POLL_MS = 2000;

export class Workspace {
  main = h("main", { tabindex: "-1" });
  tables = new TableList();
  #client;
  #lifetime;
  #placeholder = h("div");
  #drawPlaceholder = redrawing(this.#placeholder);
  /** @type {TablePage | undefined} */
  #page;

  /**
   * @param {Client} client
   * @param {AbortSignal} signal
   */
  constructor(client, signal) {
    this.#client = client;
    this.#lifetime = new Lifetime(signal);
    poll(signal, {
      everyMs: POLL_MS,
      run: async () => {
        const names = await listTables(client);
        if (!signal.aborted) this.#showTables(names);
      },
      onError: (error) => {
        const text = errorText(error);
        this.#drawPlaceholder(text, () => [emptyState("The tables cannot be listed", text)]);
      },
    });
  }

  /** Shows the table and the view that the URL names. */
  navigate() {
    const { table, view } = currentPlace();
    document.title = table ? `${table} · Freshet` : "Freshet";
    if (table !== this.#page?.table) {
      const signal = this.#lifetime.renew();
      this.#page = table ? new TablePage(this.#client, table, signal) : undefined;
      fill(this.main, this.#page?.element ?? this.#placeholder);
    }
    this.#page?.show(view);
    this.tables.draw();
  }

  /** @param {string[]} names */
  #showTables(names) {
    this.tables.names = names;
    this.tables.draw();
    this.#drawPlaceholder(names.length > 0, () => [names.length === 0 && noTables()]);
    if (names.length > 0 && !currentPlace().table) location.replace(linkTo({ table: names[0] }));
  }
}

const noTables = () =>
  emptyState(
    "No tables here",
    "Point an AWS SDK at ",
    h("code", {}, new URL("..", location.href).href),
    " and create one. Each account and region has its own tables, so check that those at the top " +
      "are the ones your application uses.",
  );
