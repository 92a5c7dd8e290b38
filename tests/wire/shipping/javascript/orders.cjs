// A table with a string key `id` and a stream, and short ways to fill and read it.
const sdk = require("@aws-sdk/client-dynamodb");

const TableName = "orders";

async function createOrders(account, { stream = true } = {}) {
  const StreamSpecification = { StreamEnabled: true, StreamViewType: "KEYS_ONLY" };
  const key = { AttributeName: "id" };
  await account.dynamodb.send(
    new sdk.CreateTableCommand({
      TableName,
      AttributeDefinitions: [{ ...key, AttributeType: "S" }],
      KeySchema: [{ ...key, KeyType: "HASH" }],
      // A provisioned table's stream starts with one shard.
      ProvisionedThroughput: { ReadCapacityUnits: 1, WriteCapacityUnits: 1 },
      ...(stream && { StreamSpecification }),
    }),
  );
}

async function put(account, ...ids) {
  for (const id of ids) {
    await account.dynamodb.send(new sdk.PutItemCommand({ TableName, Item: { id: { S: id } } }));
  }
}

async function tableNames(account) {
  return (await account.dynamodb.send(new sdk.ListTablesCommand())).TableNames;
}

function ids(records) {
  return records.map((record) => record.dynamodb.Keys.id.S);
}

module.exports = { createOrders, ids, put, tableNames };
