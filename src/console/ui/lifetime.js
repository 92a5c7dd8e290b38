/** Hands out abort signals. Each aborts when the next is taken, or when the parent signal does. */
export class Lifetime {
  #parent;
  #current = new AbortController();

  /** @param {AbortSignal} parent */
  constructor(parent) {
    this.#parent = parent;
  }

  /** Aborts the previous signal, and returns a new one. */
  renew() {
    this.#current.abort();
    this.#current = new AbortController();
    return AbortSignal.any([this.#parent, this.#current.signal]);
  }
}
