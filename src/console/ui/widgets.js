// The small parts that every view is made of.

import { ApiError } from "../api/client.js";
import { button, h } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @typedef {"good" | "warn" | "bad" | "quiet"} Tone */

const TOAST_MS = 6000;

/** @type {(text: string, tone: Tone) => HTMLElement} */
export const badge = (text, tone) => h("span", { class: `badge ${tone}` }, text);

/** @type {(title: string, ...advice: Child[]) => HTMLElement} */
export const emptyState = (title, ...advice) =>
  h("div", { class: "empty" }, h("h2", {}, title), h("p", {}, ...advice));

/** @param {[label: string, value: Child][]} entries */
export const facts = (...entries) =>
  h(
    "dl",
    { class: "facts" },
    ...entries.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))),
  );

/** @type {(summary: string, value: unknown) => HTMLElement} */
export function jsonDisclosure(summary, value) {
  const text = h("pre");
  const details = h("details", {}, h("summary", {}, summary), text);
  details.addEventListener("toggle", () => {
    text.textContent = JSON.stringify(value, null, 2);
  });
  return details;
}

/** @param {unknown} error */
export function errorText(error) {
  if (error instanceof ApiError) return `${error.code}: ${error.message}`;
  return error instanceof Error ? error.message : String(error);
}

/** Shows the error from the latest attempt at a task, until it is cleared. */
export function errorBanner() {
  const element = h("p", { class: "banner bad", role: "alert" });
  return {
    element,
    /** @param {unknown} error */
    show(error) {
      if (element.textContent !== errorText(error)) element.textContent = errorText(error);
    },
    clear: () => element.replaceChildren(),
  };
}

export const toasts = h("div", { class: "toasts", role: "status" });

/** @type {(text: string, tone: Tone) => void} */
export function toast(text, tone) {
  const element = h("p", { class: `toast ${tone}` }, text);
  toasts.replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** @type {(title: string, ...content: Child[]) => HTMLDialogElement} */
export function openDialog(title, ...content) {
  const close = button("Close", () => dialog.close(), { class: "plain" });
  const heading = h("header", {}, h("h2", {}, title), close);
  const dialog = h("dialog", { "aria-label": title }, heading, ...content);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
