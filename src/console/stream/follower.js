// Reads a table's streams in turn. A new one begins when the stream is enabled again, or when the
// table is recreated under the same name.

import { listStreams } from "../api/listings.js";
import { StreamReader } from "./stream_reader.js";

/** @import { Client } from "../api/client.js" */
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

  // Opens the newest stream on the first call, and afterwards the one that follows the current one.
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
