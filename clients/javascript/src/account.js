const { randomInt } = require("node:crypto");
const { text } = require("node:stream/consumers");
const {
  DescribeTableCommand,
  DynamoDBClient,
  DynamoDBServiceException,
} = require("@aws-sdk/client-dynamodb");
const { DynamoDBStreamsClient } = require("@aws-sdk/client-dynamodb-streams");
const { FreshetError } = require("./errors.js");
const { StreamReader } = require("./stream_reader.js");

/** @import { AccountOptions, SweepCounts } from "../types/index.js" */

class Account {
  movedClock = false;
  #mayMoveClock;

  /**
   * @param {string} endpoint
   * @param {AccountOptions} options
   */
  constructor(endpoint, options = {}) {
    this.endpoint = endpoint.replace(/\/+$/, "");
    // Freshet takes a key of 12 digits as the account's id.
    this.accessKey = options.accessKey ?? String(randomInt(10 ** 11, 10 ** 12));
    this.secretKey = options.secretKey ?? "local";
    this.region = options.region ?? "us-east-1";
    this.#mayMoveClock = options.mayMoveClock ?? true;
    this.dynamodb = new DynamoDBClient(this.config);
    this.streams = new DynamoDBStreamsClient(this.config);
  }

  get config() {
    return {
      endpoint: this.endpoint,
      region: this.region,
      credentials: { accessKeyId: this.accessKey, secretAccessKey: this.secretKey },
      maxAttempts: 1,
    };
  }

  get environment() {
    return {
      AWS_ENDPOINT_URL_DYNAMODB: this.endpoint,
      AWS_ENDPOINT_URL_DYNAMODB_STREAMS: this.endpoint,
      AWS_ACCESS_KEY_ID: this.accessKey,
      AWS_SECRET_ACCESS_KEY: this.secretKey,
      AWS_REGION: this.region,
      AWS_DEFAULT_REGION: this.region,
      AWS_EC2_METADATA_DISABLED: "true",
    };
  }

  /** @param {string} table */
  async streamArn(table) {
    const { Table } = await this.dynamodb.send(new DescribeTableCommand({ TableName: table }));
    if (!Table?.LatestStreamArn) {
      throw new FreshetError(`Table ${table} has no stream. Give it a StreamSpecification.`);
    }
    return Table.LatestStreamArn;
  }

  /** @param {string} table */
  async reader(table) {
    return new StreamReader(this.streams, await this.streamArn(table));
  }

  /** @param {string} table */
  async records(table) {
    return (await this.reader(table)).read();
  }

  /** @param {number} seconds */
  async advance(seconds) {
    /** @type {{ Now: number }} */
    const answer = await this.control("clock", { AdvanceSeconds: seconds });
    return answer.Now;
  }

  /** @returns {Promise<SweepCounts>} */
  sweep() {
    return this.control("sweep");
  }

  /**
   * @param {string} table
   * @param {string} [shardId]
   */
  async split(table, shardId) {
    await this.control("split", { StreamArn: await this.streamArn(table), ShardId: shardId });
  }

  /**
   * @param {string} table
   * @param {string} [shardId]
   */
  async rollover(table, shardId) {
    await this.control("rollover", { StreamArn: await this.streamArn(table), ShardId: shardId });
  }

  /**
   * @param {string} operation
   * @param {string} error
   */
  async fail(operation, error, count = 1) {
    await this.control("faults", { Operation: operation, Error: error, Count: count });
  }

  async reset() {
    await this.control("reset");
  }

  /**
   * @template Answer
   * @param {string} route
   * @param {object} body
   * @returns {Promise<Answer>}
   */
  async control(route, body = {}) {
    if (route === "clock") {
      if (!this.#mayMoveClock) {
        throw new FreshetError(
          "Moving the clock would affect everyone who uses the server at FRESHET_ENDPOINT, " +
            "for good. Unset it, and the test gets a server of its own.",
        );
      }
      this.movedClock = true;
    }
    const response = await this.request("POST", `/_freshet/${route}`, JSON.stringify(body));
    const answer = JSON.parse(response.body);
    if (response.status === 200) return answer;
    throw new DynamoDBServiceException({
      name: answer.__type.split("#").at(-1),
      message: answer.message,
      $fault: response.status < 500 ? "client" : "server",
      $metadata: { httpStatusCode: response.status },
    });
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {string} [body]
   */
  async request(method, path, body) {
    const { protocol, host, hostname, port, pathname } = new URL(this.endpoint + path);
    const target = { protocol, hostname, port: Number(port) || undefined, path: pathname };
    const headers = {
      host,
      "content-type": "application/x-amz-json-1.0",
      "content-length": String(Buffer.byteLength(body ?? "")),
    };
    const signer = await this.dynamodb.config.signer();
    const signed = await signer.sign({ ...target, method, headers, body });
    const { response } = await this.dynamodb.config.requestHandler.handle(signed);
    return { status: Number(response.statusCode), body: await text(response.body) };
  }

  close() {
    this.dynamodb.destroy();
    this.streams.destroy();
  }
}

module.exports = { Account };
