// One account and region: its tables at the side, and the chosen one in the middle.

import { listTables } from "../api/listings.js";
import { controlsView } from "../controls/controls_view.js";
import { requestsView } from "../requests/requests_view.js";
import { openRecord } from "../stream/record_dialog.js";
import { askForTable } from "../tables/create_table.js";
import { button, fill, h, redrawing } from "../ui/dom.js";
import { Lifetime } from "../ui/lifetime.js";
import { poll } from "../ui/polling.js";
import { emptyState, errorText, loading } from "../ui/widgets.js";
import { currentPlace, linkTo } from "./place.js";
import { TableList } from "./table_list.js";
import { TablePage } from "./table_page.js";

/** @import { Client } from "../api/client.js" */

const POLL_MS = 2000;

/** @type {Record<string, {title: string, view: (client: Client, signal: AbortSignal) => Element}>} */
const ACCOUNT_PAGES = {
  requests: { title: "All requests", view: (client, signal) => requestsView(client, "", signal) },
  controls: { title: "Test controls", view: controlsView },
};

export class Workspace {
  main = h("main", { tabindex: "-1" });
  tables = new TableList();
  links = h("nav", { class: "account-links", "aria-label": "Pages" });
  #drawLinks = redrawing(this.links);
  #shown = "";
  #refresh;
  #client;
  #lifetime;
  #placeholder = h("div", {}, loading());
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
    this.#refresh = poll(signal, {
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

  /** Shows what the URL names. */
  navigate() {
    const { table, view, record } = currentPlace();
    const accountPage = table ? undefined : ACCOUNT_PAGES[view];
    const title = table || accountPage?.title;
    document.title = title ? `${title} · Freshet` : "Freshet";
    const shown = table ? `table ${table}` : view;
    if (shown !== this.#shown) {
      this.#shown = shown;
      const signal = this.#lifetime.renew();
      this.#page = table ? new TablePage(this.#client, table, signal) : undefined;
      if (accountPage) {
        const heading = h("header", { class: "table-header" }, h("h1", {}, accountPage.title));
        fill(this.main, heading, accountPage.view(this.#client, signal));
      } else {
        fill(this.main, this.#page?.element ?? this.#placeholder);
      }
    }
    this.#page?.show(view);
    this.tables.draw();
    this.#drawLinks(accountPage?.title, () => this.#accountLinks(accountPage?.title));
    if (record) openRecord(this.#client, table, record);
  }

  /** @param {string | undefined} current */
  #accountLinks(current) {
    const links = Object.entries(ACCOUNT_PAGES).map(([view, { title }]) => {
      const link = { href: linkTo({ table: "", view }), class: "controls", "data-key": view };
      return h("a", { ...link, "aria-current": title === current && "page" }, title);
    });
    return [button("Create table…", () => askForTable(this.#client, this.#refresh)), ...links];
  }

  /** @param {string[]} names */
  #showTables(names) {
    this.tables.names = names;
    this.tables.draw();
    this.#drawPlaceholder(names.length > 0, () => [names.length === 0 && noTables()]);
    const { table, view } = currentPlace();
    const isIdle = !table && !ACCOUNT_PAGES[view] && !document.querySelector("dialog[open]");
    if (names.length > 0 && isIdle) location.replace(linkTo({ table: names[0] }));
  }
}

const noTables = () =>
  emptyState(
    "No tables here",
    "Point an AWS SDK at ",
    h("code", {}, new URL("..", location.href).href),
    " and create one, or press Create table. Each account and region has its own tables, so check that those at the top " +
      "are the ones your application uses.",
  );
