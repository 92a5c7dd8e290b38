// Calls the server that the page came from.

import { signedHeaders } from "./signature.js";

const TIMEOUT_MS = 30_000;
const KEYS_REFUSED = [
  "MissingAuthenticationTokenException",
  "UnrecognizedClientException",
  "InvalidSignatureException",
];

// Signatures are dated by the server's Date header, so a browser whose clock is off still gets in.
let clockSkewMs = 0;

export class ApiError extends Error {
  /**
   * @param {string} code AWS's name for the error
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {(error: unknown, ...codes: string[]) => boolean} */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code);

/** @param {unknown} error */
export const isNotFound = (error) => hasCode(error, "ResourceNotFoundException");

/** @param {unknown} error */
export const wantsOtherKeys = (error) => hasCode(error, ...KEYS_REFUSED);

/** @param {Response} response */
async function answerIn(response) {
  const serverTime = Date.parse(response.headers.get("Date") ?? "");
  if (serverTime) clockSkewMs = serverTime - Date.now();
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return answer;
  if (!answer?.__type) throw new Error(`The answer (HTTP ${response.status}) is not Freshet's.`);
  const code = answer.__type.split("#").at(-1);
  throw new ApiError(code, answer.message ?? code);
}

function unreachable() {
  return Promise.reject(new Error("The server cannot be reached."));
}

export class Client {
  #keys;
  #region;

  /**
   * @param {Keys} keys
   * @param {string} region
   */
  constructor(keys, region) {
    this.#keys = keys;
    this.#region = region;
  }

  /**
   * @template {keyof DynamoDbAnswers} Operation
   * @param {Operation} operation
   * @param {object} input
   * @returns {Promise<DynamoDbAnswers[Operation]>}
   */
  dynamodb(operation, input) {
    return this.#send("..", { "x-amz-target": `DynamoDB_20120810.${operation}` }, input);
  }

  /**
   * @template {keyof StreamsAnswers} Operation
   * @param {Operation} operation
   * @param {object} input
   * @returns {Promise<StreamsAnswers[Operation]>}
   */
  streams(operation, input) {
    return this.#send("..", { "x-amz-target": `DynamoDBStreams_20120810.${operation}` }, input);
  }

  /**
   * @template {keyof ControlAnswers} Name
   * @param {Name} name
   * @param {object} input
   * @returns {Promise<ControlAnswers[Name]>}
   */
  control(name, input) {
    return this.#send(name, {}, input);
  }

  /** @returns {Promise<ServerStatus>} */
  status() {
    return this.#send("status", {});
  }

  /**
   * @param {string} path relative to the page
   * @param {Record<string, string>} headers
   * @param {object} [input]
   */
  async #send(path, headers, input) {
    const message = {
      method: input ? "POST" : "GET",
      url: new URL(path, location.href),
      headers: { ...headers, "content-type": "application/x-amz-json-1.0" },
      body: input && JSON.stringify(input),
    };
    const response = await fetch(message.url, {
      method: message.method,
      headers: signedHeaders(message, this.#keys, this.#region, new Date(Date.now() + clockSkewMs)),
      body: message.body,
      cache: "no-store",
      // A test control has no time-out, since it answers only once its jobs are done.
      signal: input && !headers["x-amz-target"] ? null : AbortSignal.timeout(TIMEOUT_MS),
    }).catch(unreachable);
    return answerIn(response);
  }
}

/** Whether the server checks signatures. */
export async function needsKeys() {
  try {
    await answerIn(await fetch("status", { cache: "no-store" }).catch(unreachable));
    return false;
  } catch (error) {
    if (wantsOtherKeys(error)) return true;
    throw error;
  }
}
