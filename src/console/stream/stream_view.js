// A table's changes as they happen.

import { button, field, fill, h, redrawing } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { Lifetime } from "../ui/lifetime.js";
import { poll } from "../ui/polling.js";
import { badge, emptyState, errorBanner } from "../ui/widgets.js";
import { Follower } from "./follower.js";
import { RecentRecords } from "./recent_records.js";
import { recordDetail } from "./record_detail.js";
import { RecordList } from "./record_list.js";

/** @import { Client } from "../api/client.js" */
/** @import { Progress } from "./follower.js" */

const POLL_MS = 300;
const NEXT_STREAM =
  "The table was recreated, or its stream enabled again. " +
  "The new stream is shown from its start, and earlier records are dimmed.";
const GAP = "Some records were trimmed before the console could read them.";

const BADGES = /** @type {const} */ ({
  absent: ["No stream", "quiet"],
  behind: ["Catching up", "warn"],
  live: ["Live", "good"],
  ended: ["Stream ended", "quiet"],
  paused: ["Paused", "quiet"],
  failing: ["Retrying", "bad"],
});

export const noStream = () =>
  emptyState(
    "No stream",
    "Enable one with the StreamSpecification of CreateTable or UpdateTable. It will appear here.",
  );

/** @param {Progress} progress */
function noRecords(progress) {
  if (progress === "absent") return noStream();
  if (progress === "ended")
    return emptyState("The stream has ended", "A new one will appear here.");
  return emptyState(
    "Waiting for changes",
    "Put, update or delete an item, and it will appear here.",
  );
}

/** @type {(client: Client, table: string, signal: AbortSignal) => HTMLElement} */
export function streamView(client, table, signal) {
  const from = h("select", {}, h("option", {}, "Oldest record"), h("option", {}, "Now"));
  const element = h("div", { class: "view" });
  const lifetime = new Lifetime(signal);
  const fromField = field("Start from", from);
  const start = () => {
    const watch = new Watch(client, table, from.value === "Now", lifetime.renew());
    fill(element, ...watch.elements(fromField));
  };
  from.addEventListener("change", () => {
    start();
    from.focus();
  });
  start();
  return element;
}

/** Reads and shows the table's streams from one starting point. A new start needs a new Watch. */
class Watch {
  #follower;
  #recent = new RecentRecords();
  #detail = h("section", { class: "detail", "aria-label": "Selected record" });
  #list = new RecordList((entry) => fill(this.#detail, ...recordDetail(entry)));
  #split = h("div", { class: "split", hidden: true }, this.#list.element, this.#detail);
  #placeholder = h("div");
  #drawPlaceholder = redrawing(this.#placeholder);
  #state = h("span", { class: "state" });
  #drawState = redrawing(this.#state);
  #count = h("span", { class: "hint" });
  #notes = h("div", { role: "status" });
  #error = errorBanner();
  #pause = button("Pause", () => this.#togglePause());
  #paused = false;
  #wasBehind = false;

  /**
   * @param {Client} client
   * @param {string} table
   * @param {boolean} fromNow
   * @param {AbortSignal} signal
   */
  constructor(client, table, fromNow, signal) {
    this.#follower = new Follower(client, table, fromNow, {
      onRecords: (records, source) => this.#recent.add(records, source),
      onGap: () => this.#note(GAP),
      onNextStream: () => {
        this.#recent.stream++;
        this.#note(NEXT_STREAM);
      },
    });
    poll(signal, {
      everyMs: POLL_MS,
      run: () => this.#read(),
      onError: (error) => {
        this.#error.show(error);
        this.#showState("failing");
      },
    });
  }

  /** @param {Element} fromField */
  elements(fromField) {
    const spacer = h("span", { class: "spacer" });
    const toolbar = h(
      "div",
      { class: "toolbar" },
      this.#state,
      this.#count,
      spacer,
      fromField,
      this.#pause,
    );
    return [toolbar, this.#error.element, this.#notes, this.#placeholder, this.#split];
  }

  async #read() {
    if (this.#paused) return false;
    const progress = await this.#follower.read();
    if (this.#paused) return false;
    this.#error.clear();
    this.#showRecords(progress);
    // One read with records is normal for a live stream, so show "behind" only after two in a row.
    this.#showState(progress === "behind" && !this.#wasBehind ? "live" : progress);
    this.#wasBehind = progress === "behind";
    return this.#wasBehind;
  }

  /** @param {Progress} progress */
  #showRecords(progress) {
    const { entries, total, stream } = this.#recent;
    this.#list.show(entries, stream);
    this.#split.hidden = total === 0;
    this.#drawPlaceholder(total > 0 || progress, () => [total === 0 && noRecords(progress)]);
    const dropped = entries.length < total ? `, showing the newest ${entries.length}` : "";
    this.#count.textContent = counted(total, "record") + dropped;
  }

  /** @param {keyof typeof BADGES} state */
  #showState(state) {
    const [text, tone] = BADGES[this.#paused ? "paused" : state];
    this.#drawState(text, () => [badge(text, tone)]);
  }

  /** @param {string} text */
  #note(text) {
    if (this.#notes.textContent.includes(text)) return;
    const dismiss = button("Dismiss", () => note.remove(), { class: "plain" });
    const note = h("p", { class: "banner warn" }, text, dismiss);
    this.#notes.append(note);
  }

  #togglePause() {
    this.#paused = !this.#paused;
    this.#pause.textContent = this.#paused ? "Resume" : "Pause";
    this.#showState("behind");
  }
}
