// AWS Signature Version 4.

import { hmacSha256, sha256 } from "../sha256.js";

const ALGORITHM = "AWS4-HMAC-SHA256";

/** @typedef {{method: string, url: URL, headers: Record<string, string>, body?: string}} Message */

/** @type {(text: string) => Uint8Array} */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Returns the message's headers plus those that sign it. The URL must have no query, and the
 * headers' names must be in lower case.
 * @type {(message: Message, keys: Keys, region: string, now: Date) => Record<string, string>}
 */
export function signedHeaders(message, keys, region, now) {
  const stamp = now.toISOString().replace(/[-:]|\.\d+/g, "");
  /** @type {Record<string, string>} */
  const headers = { ...message.headers, "x-amz-date": stamp };
  if (keys.sessionToken) headers["x-amz-security-token"] = keys.sessionToken;

  const covered = Object.entries({ ...headers, host: message.url.host }).sort();
  const names = covered.map(([name]) => name).join(";");
  const canonical = [
    message.method,
    message.url.pathname.split("/").map(encodeURIComponent).join("/"),
    "",
    covered.map(([name, value]) => `${name}:${value}\n`).join(""),
    names,
    hex(sha256(utf8(message.body ?? ""))),
  ].join("\n");

  const scopeParts = [stamp.slice(0, 8), region, "dynamodb", "aws4_request"];
  const scope = scopeParts.join("/");
  const toSign = [ALGORITHM, stamp, scope, hex(sha256(utf8(canonical)))].join("\n");
  const signature = [...scopeParts, toSign]
    .map(utf8)
    .reduce(hmacSha256, utf8(`AWS4${keys.secretKey}`));
  headers.authorization =
    `${ALGORITHM} Credential=${keys.accessKey}/${scope}, ` +
    `SignedHeaders=${names}, Signature=${hex(signature)}`;
  return headers;
}
