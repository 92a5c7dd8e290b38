const {
  CreateTableCommand,
  DynamoDBClient,
  UpdateItemCommand,
} = require("@aws-sdk/client-dynamodb");

/** Counts each post's likes. It makes its own client, which tries each call three times. */
class Likes {
  #dynamodb;

  constructor(config) {
    this.#dynamodb = new DynamoDBClient({ ...config, maxAttempts: 3 });
  }

  async createTable() {
    const command = new CreateTableCommand({
      TableName: "likes",
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: [{ AttributeName: "post", AttributeType: "S" }],
      KeySchema: [{ AttributeName: "post", KeyType: "HASH" }],
      StreamSpecification: { StreamEnabled: true, StreamViewType: "NEW_IMAGE" },
    });
    await this.#dynamodb.send(command);
  }

  async add(post) {
    const command = new UpdateItemCommand({
      TableName: "likes",
      Key: { post: { S: post } },
      UpdateExpression: "ADD likes :one",
      ExpressionAttributeValues: { ":one": { N: "1" } },
    });
    await this.#dynamodb.send(command);
  }
}

module.exports = { Likes };
