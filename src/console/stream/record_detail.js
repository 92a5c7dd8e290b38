// One stream record in full.

import { imagesSideBySide, singleImage } from "../items/image_table.js";
import { h } from "../ui/dom.js";
import { dateTimeText, shortened, sizeText } from "../ui/format.js";
import { keyText } from "../ui/keys.js";
import { badge, facts, jsonDisclosure } from "../ui/widgets.js";

/** @import { Entry } from "./recent_records.js" */

const TONES = /** @type {const} */ ({ INSERT: "good", MODIFY: "warn", REMOVE: "bad" });

/** @param {StreamRecord} record */
export const eventBadge = ({ eventName }) => badge(eventName, TONES[eventName]);

/** @param {Entry} entry */
export function recordDetail({ record, source: { shardId, keyNames } }) {
  const change = record.dynamodb;
  return [
    h(
      "header",
      {},
      eventBadge(record),
      h("h2", {}, shortened(keyText(change.Keys, keyNames), 200)),
      record.userIdentity && badge("Expired by TTL", "quiet"),
    ),
    ...images(record, keyNames),
    facts(
      ["Written", dateTimeText(change.ApproximateCreationDateTime)],
      ["Size", sizeText(change.SizeBytes)],
      ["Sequence number", h("code", {}, change.SequenceNumber)],
      ["Shard", h("code", {}, shardId)],
    ),
    jsonDisclosure("Record as JSON", record),
  ];
}

/** @type {(record: StreamRecord, keyNames: string[]) => HTMLElement[]} */
function images({ dynamodb: { Keys, OldImage, NewImage, StreamViewType } }, keyNames) {
  if (StreamViewType === "NEW_AND_OLD_IMAGES") {
    return [imagesSideBySide(OldImage, NewImage, keyNames)];
  }
  // This stream's records have at most one image, so there are no differences to mark.
  const heading = (NewImage && "New image") ?? (OldImage && "Old image") ?? "Key";
  return [
    singleImage(heading, NewImage ?? OldImage ?? Keys, keyNames),
    h(
      "p",
      { class: "hint" },
      `This stream is ${StreamViewType}. Differences need NEW_AND_OLD_IMAGES.`,
    ),
  ];
}
