// The faults and lags that are in force, in words, and the banner that shows them on every page.

import { linkTo } from "../frame/place.js";
import { h, redrawing } from "../ui/dom.js";
import { counted } from "../ui/format.js";

const MAX_IN_BANNER = 3;

/** @param {Fault} fault */
export function faultText(fault) {
  const effects = [
    fault.DelayMs && `a delay of ${fault.DelayMs} ms`,
    fault.Error,
    fault.Disconnect && "a disconnection",
    fault.Unprocessed && `${fault.Unprocessed} unprocessed`,
    fault.EmptyPages && "an empty page",
    fault.Repeat && "a repeated Kinesis record",
    fault.Reorder && "a late Kinesis record",
  ].filter(Boolean);
  const noun = fault.Operation ? `${fault.Operation} call` : "call";
  return (
    `${effects.join(" and ")}${fault.AfterCommit ? " after the commit" : ""} ` +
    `for ${counted(fault.EmptyPages ?? fault.Count ?? 1, noun)}` +
    (fault.TableName ? ` on ${fault.TableName}` : "")
  );
}

/** @param {Lag} lag */
export const lagText = (lag) =>
  `${lag.Of} of ${lag.TableName} (${lag.Region}) ${lag.Hold ? "held" : `${lag.DelayMs} ms behind`}`;

export function inForceBanner() {
  const element = h("p", {
    class: "banner warn in-force",
    role: "status",
    "aria-label": "In force",
  });
  const draw = redrawing(element);
  return {
    element,
    /** @param {Inspections["in-force"] | undefined} inForce */
    show(inForce) {
      const texts = inForce ? [...inForce.Faults.map(faultText), ...inForce.Lags.map(lagText)] : [];
      const more = texts.length > MAX_IN_BANNER ? `; and ${texts.length - MAX_IN_BANNER} more` : "";
      const text = `In force: ${texts.slice(0, MAX_IN_BANNER).join("; ")}${more}.`;
      draw(texts, () =>
        texts.length > 0
          ? [text, h("a", { href: linkTo({ table: "", view: "controls" }) }, "Manage")]
          : [],
      );
    },
  };
}
