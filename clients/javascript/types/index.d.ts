import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import type { _Record, DynamoDBStreamsClient, Shard } from "@aws-sdk/client-dynamodb-streams";

/** The server could not be run, or cannot do what a test asked of it. */
export class FreshetError extends Error {}

export interface ServerOptions {
  /** Extra flags for `freshet serve`, such as `["--shards", "1"]`. */
  args?: readonly string[];
  /** A SQLite file or a `postgresql://` URL. By default the database is in memory. */
  db?: string;
  /** By default a free one. */
  port?: number;
}

/** A Freshet process. It stops when this process ends, even if this process is killed. */
export class Server {
  private constructor();

  /** Starts a server with test controls on the loopback address. */
  static start(options?: ServerOptions): Promise<Server>;

  readonly endpoint: string;
  readonly port: number;
  readonly pid: number | undefined;
  readonly running: boolean;
  /** All that the server has written to standard error, restarts included. */
  readonly log: string;

  /** Returns an account on this server, which is a fresh one unless a key is given. */
  account(options?: AccountOptions): Account;
  /** Asks the server to finish. Rejects if it had crashed, or does not stop cleanly. */
  stop(): Promise<void>;
  /** Ends the server at once, as a crash would. */
  kill(): Promise<void>;
  /** Stops the server if it is running, and starts it again on the same port. */
  restart(): Promise<void>;
}

export interface AccountOptions {
  /** By default 12 random digits, which Freshet takes as the id of an account. */
  accessKey?: string;
  /** Only a server with `--credentials` checks it. */
  secretKey?: string;
  /** By default `us-east-1`. */
  region?: string;
  /** False makes `advance` reject, for a server that others use too. */
  mayMoveClock?: boolean;
}

/** What the constructor of any SDK v3 client takes. */
export interface ClientConfig {
  endpoint: string;
  region: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
  maxAttempts: number;
}

export interface SweepCounts {
  RecordsTrimmed: number;
  ShardsReclaimed: number;
  ItemsExpired: number;
  TablesDeleted: number;
}

/** Which calls get a fault. */
export interface FaultOptions {
  /** By default any operation that can have the fault. */
  operation?: string;
  /** Only calls that touch this table, its indexes or its streams. */
  table?: string;
  /** How many calls; 1 by default. */
  count?: number;
}

export interface CallFaultOptions extends Omit<FaultOptions, "operation"> {
  /** The write commits before it meets the fault. */
  afterCommit?: boolean;
}

export type Lagging = "reads" | "indexes" | "stream" | "replicas";

export interface Snapshot {
  Name: string;
  /** In epoch seconds. */
  CreationDateTime: number;
  TableCount: number;
  ItemCount: number;
}

/** One account and region on a Freshet server: SDK clients, and the test controls. */
export class Account {
  constructor(endpoint: string, options?: AccountOptions);

  readonly endpoint: string;
  readonly accessKey: string;
  readonly secretKey: string;
  readonly region: string;
  /** For clients that you make yourself. It turns retries off, so that a fault reaches the test. */
  readonly config: ClientConfig;
  /** The variables that point any AWS SDK or tool at this account. */
  readonly environment: Record<string, string>;
  readonly dynamodb: DynamoDBClient;
  readonly streams: DynamoDBStreamsClient;
  /** Whether this object has asked the server to move its clock. */
  readonly movedClock: boolean;

  /** The ARN of the table's latest stream. */
  streamArn(table: string): Promise<string>;
  /** A reader at the start of the table's latest stream. */
  reader(table: string): Promise<StreamReader>;
  /** Every record in the table's latest stream, oldest first. */
  records(table: string): Promise<_Record[]>;
  /** Moves the server's clock forward, runs the jobs that fell due, and returns its epoch seconds. */
  advance(seconds: number): Promise<number>;
  /** Runs every background job now, and returns counts of what they did. */
  sweep(): Promise<SweepCounts>;
  /** Splits a shard of the table's stream in two. Without an id, it splits every open one. */
  split(table: string, shardId?: string): Promise<void>;
  /** Closes a shard and opens one child. Without an id, it does so for every open shard. */
  rollover(table: string, shardId?: string): Promise<void>;
  /** Makes the next calls of the operation, or of any, fail. A number says how many. */
  fail(
    operation: string | undefined,
    error: string,
    options?: number | CallFaultOptions,
  ): Promise<void>;
  /** Closes the next calls' connections with no answer. */
  disconnect(operation?: string, options?: CallFaultOptions): Promise<void>;
  /** Makes the next calls wait before they are served, or else after their commit. */
  delay(operation: string | undefined, seconds: number, options?: CallFaultOptions): Promise<void>;
  /** Makes the next batches each leave their last entries undone, and return them. */
  unprocessed(entries: number, options?: FaultOptions): Promise<void>;
  /** Cancels the next transactions, with a code for each action, or else with a conflict. */
  cancel(reasons?: readonly string[], options?: FaultOptions): Promise<void>;
  /** Gives the next `count` GetRecords calls no records, though there may be some. */
  emptyPages(count?: number, options?: { table?: string }): Promise<void>;
  clearFaults(): Promise<void>;
  /** Hides the table's changes until `during` ends, or each for at most `delay` seconds. */
  lag<Result>(
    table: string,
    of: Lagging,
    during: () => Result | Promise<Result>,
    options?: { delay?: number },
  ): Promise<Result>;
  /** Throttles the table at its capacity, or stops doing so. */
  enforceCapacity(table: string, enforced?: boolean): Promise<void>;
  /** Saves this account's tables and items under that name. */
  snapshot(name: string): Promise<Snapshot>;
  /** Replaces this account's tables with the snapshot's. Their streams are new and empty. */
  restore(name: string): Promise<Snapshot>;
  snapshots(): Promise<Snapshot[]>;
  dropSnapshot(name: string): Promise<void>;
  /** This account's latest calls, oldest first. Each failure has an `Explanation`. */
  requests(filter?: RequestFilter): Promise<JournalEntry[]>;
  /** Deletes this account's tables and streams. */
  reset(): Promise<void>;
  /** Resets the account, and drops its snapshots too if this object took any. */
  cleanUp(): Promise<void>;
  /** Posts to /_freshet/ROUTE. A refusal rejects with the SDK's DynamoDBServiceException. */
  control<Answer = Record<string, unknown>>(route: string, body?: object): Promise<Answer>;
  /** Sends one HTTP request, signed as this account. */
  request(method: string, path: string, body?: string): Promise<{ status: number; body: string }>;
  /** Closes the connections of `dynamodb` and `streams`. */
  close(): void;
}

/** Reads a stream from its oldest record, finishing each shard before its children. */
export class StreamReader {
  constructor(client: DynamoDBStreamsClient, streamArn: string);

  readonly streamArn: string;

  /** Every shard of the stream, parents before their children. */
  shards(): Promise<Shard[]>;
  /** The records since the last call, oldest first. If it rejects, the next call has them. */
  read(): Promise<_Record[]>;
}

/**
 * Lends each test an empty account, on a server that no other test is using at the time. If
 * FRESHET_ENDPOINT is set, it starts no server, and all accounts are on that one.
 */
export class AccountPool {
  constructor(options?: ServerOptions);

  acquire(): Promise<Account>;
  /** Deletes the account's tables, or stops its server if it moved the clock. */
  release(account: Account): Promise<void>;
  /** Stops the servers. Rejects if one of them had crashed. */
  close(): Promise<void>;
}

export interface AppOptions extends ServerOptions {
  /** Templates of the tables. Without any, each test starts from an empty account. */
  template?: string | readonly string[];
  /** Values for the templates' parameters. */
  parameters?: Record<string, string | number>;
  /** Files or folders of items. */
  seeds?: string | readonly string[];
  /** Extra flags for `freshet apply`, such as `["--stage", "test"]`. */
  applyArgs?: readonly string[];
  /** By default `us-east-1`. */
  region?: string;
}

/**
 * One account that many tests use in turn, each starting from the same tables and items. Its key
 * and its endpoint never change, so an application's clients can outlive a test.
 */
export class AppAccount {
  constructor(options?: AppOptions);

  /** Starts a server, unless FRESHET_ENDPOINT names one. */
  open(): Promise<void>;
  /** Changes `process.env`, so that every AWS client made from now on goes to this account. */
  redirectClients(): void;
  /** Lends the account to one test, as it was after seeding. The first call seeds it. */
  acquire(): Promise<Account>;
  /** Takes the account back, and replaces its server if the test moved the clock. */
  release(account: Account): Promise<void>;
  /** Stops the server, or deletes the tables and snapshots from the one at FRESHET_ENDPOINT. */
  close(): Promise<void>;
}

export interface RequestFilter {
  table?: string;
  operation?: string;
  failed?: boolean;
  /** Only the last that many. */
  last?: number;
}

/** One call, as the server's journal holds it. */
export interface JournalEntry {
  RequestId: string;
  Operation: string;
  Region: string;
  TableName?: string;
  TableNames?: string[];
  IndexName?: string;
  /** In epoch seconds. */
  Time: number;
  DurationMs: number;
  /** Absent if it was over 16 KB. */
  Request?: Record<string, unknown>;
  /** `OK`, `Disconnected`, or the error's name. */
  Outcome: string;
  Message?: string;
  Explanation?: string;
  CapacityUnits: number;
  ReadCapacityUnits: number;
  WriteCapacityUnits: number;
  ItemsRead: number;
  ItemsReturned: number;
  SequenceNumbers: string[];
}
