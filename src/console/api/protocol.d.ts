// The parts of the protocol that the console uses. Only the type checker reads this file.

interface AttributeValue {
  S?: string;
  N?: string;
  B?: string;
  BOOL?: boolean;
  NULL?: true;
  SS?: string[];
  NS?: string[];
  BS?: string[];
  L?: AttributeValue[];
  M?: Item;
}

type Item = Record<string, AttributeValue>;

type KeySchema = { AttributeName: string; KeyType: "HASH" | "RANGE" }[];

interface Index {
  IndexName: string;
  KeySchema: KeySchema;
  Projection: { ProjectionType: string };
}

interface Table {
  TableName: string;
  TableId: string;
  CreationDateTime: number;
  TableStatus: string;
  AttributeDefinitions: { AttributeName: string; AttributeType: string }[];
  GlobalSecondaryIndexes?: Index[];
  LocalSecondaryIndexes?: Index[];
  KeySchema: KeySchema;
  ItemCount: number;
  TableSizeBytes: number;
  StreamSpecification?: { StreamViewType: string };
  Replicas?: { RegionName: string; ReplicaStatus: string }[];
  GlobalTableWitnesses?: { RegionName: string }[];
  MultiRegionConsistency?: string;
}

interface Destination {
  StreamArn: string;
  DestinationStatus: string;
}

interface Shard {
  ShardId: string;
  ParentShardId?: string;
  SequenceNumberRange: { StartingSequenceNumber: string; EndingSequenceNumber?: string };
}

interface StreamSummary {
  StreamArn: string;
  StreamLabel: string;
}

interface StreamDescription extends StreamSummary {
  StreamStatus: "ENABLING" | "ENABLED" | "DISABLING" | "DISABLED";
  KeySchema: KeySchema;
  Shards: Shard[];
  LastEvaluatedShardId?: string;
}

interface StreamRecord {
  eventName: "INSERT" | "MODIFY" | "REMOVE";
  userIdentity?: object;
  dynamodb: {
    ApproximateCreationDateTime: number;
    Keys: Item;
    OldImage?: Item;
    NewImage?: Item;
    SequenceNumber: string;
    SizeBytes: number;
    StreamViewType: string;
  };
}

interface DynamoDbAnswers {
  ListTables: { TableNames: string[]; LastEvaluatedTableName?: string };
  DescribeTable: { Table: Table };
  DescribeTimeToLive: {
    TimeToLiveDescription: { TimeToLiveStatus: string; AttributeName?: string };
  };
  DescribeKinesisStreamingDestination: { KinesisDataStreamDestinations: Destination[] };
  GetItem: { Item?: Item };
  Scan: { Items: Item[]; ScannedCount: number; LastEvaluatedKey?: Item };
  Query: DynamoDbAnswers["Scan"];
  ExecuteStatement: { Items: Item[]; NextToken?: string };
}

interface StreamsAnswers {
  ListStreams: { Streams: StreamSummary[]; LastEvaluatedStreamArn?: string };
  DescribeStream: { StreamDescription: StreamDescription };
  GetShardIterator: { ShardIterator: string };
  GetRecords: { Records: StreamRecord[]; NextShardIterator?: string };
}

interface Succession {
  ClosedShardIds: string[];
  OpenedShardIds: string[];
}

interface ControlAnswers {
  clock: { Now: number };
  sweep: Record<"RecordsTrimmed" | "ShardsReclaimed" | "ItemsExpired" | "TablesDeleted", number>;
  split: Succession;
  rollover: Succession;
  faults: object;
  lag: object;
  snapshot: Snapshot;
  restore: Snapshot;
  "drop-snapshot": Snapshot;
}

interface Snapshot {
  Name: string;
  CreationDateTime: number;
  TableCount: number;
  ItemCount: number;
}

interface Fault {
  Operation?: string;
  TableName?: string;
  Count?: number;
  Error?: string;
  DelayMs?: number;
  Disconnect?: boolean;
  AfterCommit?: boolean;
  Unprocessed?: number;
  Repeat?: boolean;
  Reorder?: boolean;
  EmptyPages?: number;
}

interface Lag {
  TableName: string;
  Region: string;
  Of: string;
  Hold?: boolean;
  DelayMs?: number;
}

interface JournalEntry {
  RequestId: string;
  Operation: string;
  Region: string;
  Time: number;
  DurationMs: number;
  TableName?: string;
  TableNames?: string[];
  IndexName?: string;
  Request?: object;
  RequestStart?: string;
  RequestBytes?: number;
  Outcome: string;
  Message?: string;
  Explanation?: string;
  CapacityUnits?: number;
  ItemsRead?: number;
  ItemsReturned?: number;
  SequenceNumbers?: string[];
}

interface Inspections {
  requests: { Requests: JournalEntry[]; Cursor: unknown; Dropped: number };
  "in-force": { Faults: Fault[]; Lags: Lag[] };
  snapshots: { Snapshots: Snapshot[] };
}

interface ServerStatus {
  Version: string;
  Backend: string;
  Now: number;
  TestControls: boolean;
  Admin: boolean;
  Account: string;
  Region: string;
}

interface Keys {
  accessKey: string;
  secretKey: string;
  sessionToken?: string;
}
