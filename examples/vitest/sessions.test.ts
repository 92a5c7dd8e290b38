import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { test as base } from "freshet/vitest";
import { expect } from "vitest";
import { createTable, LIFETIME_SECONDS, logIn, logOut, TABLE } from "./sessions.js";

const test = base.extend<{ dynamodb: DynamoDBClient }>({
  dynamodb: async ({ freshet }, use) => {
    await createTable(freshet.dynamodb);
    await use(freshet.dynamodb);
  },
});

test.concurrent("a session expires", async ({ freshet, dynamodb }) => {
  await logIn(dynamodb, "ann");
  await freshet.advance(2 * LIFETIME_SECONDS);

  expect(await freshet.records(TABLE)).toMatchObject([
    { eventName: "INSERT" },
    { eventName: "REMOVE", userIdentity: { Type: "Service" } },
  ]);
});

test.concurrent("a log-out follows its log-in through a split", async ({ freshet, dynamodb }) => {
  const reader = await freshet.reader(TABLE);
  await logIn(dynamodb, "ann");
  expect(await reader.read()).toMatchObject([{ eventName: "INSERT" }]);

  await freshet.split(TABLE);
  await logOut(dynamodb, "ann");
  const [removal] = await reader.read();
  expect(removal.eventName).toBe("REMOVE");
  expect(removal.userIdentity).toBeUndefined();
});
