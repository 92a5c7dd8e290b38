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

type KeySchema = { AttributeName: string }[];

interface Table {
  TableName: string;
  TableStatus: string;
  KeySchema: KeySchema;
  ItemCount: number;
  TableSizeBytes: number;
  StreamSpecification?: { StreamViewType: string };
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
  Scan: { Items: Item[]; LastEvaluatedKey?: Item };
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
}

interface ServerStatus {
  Version: string;
  Backend: string;
  Now: number;
  TestControls: boolean;
  Account: string;
  Region: string;
}

interface Keys {
  accessKey: string;
  secretKey: string;
  sessionToken?: string;
}
