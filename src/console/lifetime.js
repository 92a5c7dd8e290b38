/** Work that ends when it is replaced, or when its parent ends. */
export class Lifetime {
  #parent;
  #current = new AbortController();

  /** @param {AbortSignal} parent */
  constructor(parent) {
    this.#parent = parent;
  }

  /** Ends the work so far, and gives the signal for what follows. */
  renew() {
    this.#current.abort();
    this.#current = new AbortController();
    return AbortSignal.any([this.#parent, this.#current.signal]);
  }
}
