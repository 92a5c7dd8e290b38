// Builds elements. A string child always becomes a text node; nothing here parses markup.

/** @typedef {Node | string | false | undefined} Child False and undefined are left out. */
/** @typedef {Record<string, string | boolean | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") element.setAttribute(name, value);
    else if (value) element.setAttribute(name, "");
  }
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** @type {(label: Child, onClick: () => void, attributes?: Attributes) => HTMLButtonElement} */
export function button(label, onClick, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** @type {(attributes: Attributes, onSubmit: () => void, ...children: Child[]) => HTMLFormElement} */
export function form(attributes, onSubmit, ...children) {
  const element = h("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

/** @type {(label: string, control: Element) => HTMLElement} */
export const field = (label, control) =>
  h("label", { class: "field" }, h("span", {}, label), control);

/**
 * Gives a function that redraws the element only if `state` has changed, so that polling disturbs
 * neither selected text nor screen readers. Focus stays with the element of the same data-key.
 * @type {(element: Element) => (state: unknown, draw: () => Child[]) => void}
 */
export function redrawing(element) {
  /** @type {string | undefined} */
  let drawn;
  return (state, draw) => {
    const next = JSON.stringify([state]);
    if (next === drawn) return;
    drawn = next;
    const key =
      element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
    fill(element, ...draw());
    const successor = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
    if (successor instanceof HTMLElement) successor.focus();
  };
}
