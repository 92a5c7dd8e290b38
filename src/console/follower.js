// Follows a table's name from each stream to the next, as it is re-enabled or the table recreated.

import { listStreams } from "./listings.js";
import { StreamReader } from "./stream_reader.js";

/** @import { Client } from "./client.js" */
/** @import { Listener } from "./stream_reader.js" */
/** @typedef {Listener & {onNextStream: () => void}} FollowerListener */
/** @typedef {"absent" | "behind" | "live" | "ended"} Progress */

export class Follower {
  #client;
  #table;
  #fromNow;
  #listener;
  /** @type {number | undefined} */
  #since;
  /** @type {{label: string, reader: StreamReader} | undefined} */
  #current;

  /**
   * @param {Client} client
   * @param {string} table
   * @param {boolean} fromNow
   * @param {FollowerListener} listener
   */
  constructor(client, table, fromNow, listener) {
    this.#client = client;
    this.#table = table;
    this.#fromNow = fromNow;
    this.#listener = listener;
  }

  /** @returns {Promise<Progress>} */
  async read() {
    if (this.#fromNow) this.#since ??= (await this.#client.status()).Now;
    if (!this.#current || this.#current.reader.ended) await this.#moveOn();
    const reader = this.#current?.reader;
    if (!reader) return "absent";
    if (!reader.ended && (await reader.read())) return "behind";
    return reader.ended ? "ended" : "live";
  }

  // It begins with the newest stream, and from then on skips none.
  async #moveOn() {
    const streams = await listStreams(this.#client, this.#table);
    const last = this.#current?.label;
    const next = last ? streams.findLast((stream) => stream.StreamLabel > last) : streams.at(0);
    if (!next) return;
    if (last) this.#listener.onNextStream();
    const reader = new StreamReader(this.#client, next.StreamArn, this.#since, this.#listener);
    this.#current = { label: next.StreamLabel, reader };
  }
}
