import {
  CreateTableCommand,
  DeleteItemCommand,
  type DynamoDBClient,
  PutItemCommand,
  UpdateTimeToLiveCommand,
} from "@aws-sdk/client-dynamodb";

export const TABLE = "sessions";
export const LIFETIME_SECONDS = 3600;

export async function createTable(dynamodb: DynamoDBClient) {
  await dynamodb.send(
    new CreateTableCommand({
      TableName: TABLE,
      KeySchema: [{ AttributeName: "user", KeyType: "HASH" }],
      AttributeDefinitions: [{ AttributeName: "user", AttributeType: "S" }],
      BillingMode: "PAY_PER_REQUEST",
      StreamSpecification: { StreamEnabled: true, StreamViewType: "KEYS_ONLY" },
    }),
  );
  await dynamodb.send(
    new UpdateTimeToLiveCommand({
      TableName: TABLE,
      TimeToLiveSpecification: { AttributeName: "expires", Enabled: true },
    }),
  );
}

export async function logIn(dynamodb: DynamoDBClient, user: string) {
  const expires = Math.floor(Date.now() / 1000) + LIFETIME_SECONDS;
  const Item = { user: { S: user }, expires: { N: String(expires) } };
  await dynamodb.send(new PutItemCommand({ TableName: TABLE, Item }));
}

export async function logOut(dynamodb: DynamoDBClient, user: string) {
  await dynamodb.send(new DeleteItemCommand({ TableName: TABLE, Key: { user: { S: user } } }));
}
