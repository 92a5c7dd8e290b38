// What the page shows. It is kept in the URL's fragment, so that links and the Back button work.

/** @typedef {{account: string, region: string, table: string, view: string}} Place */

/** The valid values of each field, in the syntax of an input's `pattern` attribute. */
export const PATTERNS = {
  account: "\\d{12}",
  region: "[\\w.\\-]{1,64}",
  table: "[\\w.\\-]{3,255}",
  view: "stream|items|shards",
};

/** @returns {Place} */
export function currentPlace() {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: keyof Place, otherwise: string) => string} */
  const read = (name, otherwise) =>
    given.get(name)?.match(`^(?:${PATTERNS[name]})$`)?.[0] ?? otherwise;
  return {
    account: read("account", "000000000000"),
    region: read("region", "us-east-1"),
    table: read("table", ""),
    view: read("view", "stream"),
  };
}

/** @param {Partial<Place>} changes */
export function linkTo(changes) {
  const entries = Object.entries({ ...currentPlace(), ...changes });
  return `#${new URLSearchParams(entries.filter(([, value]) => value))}`;
}
