const { useFreshet } = require("freshet/jest");
const { Likes } = require("./likes.js");

const freshet = useFreshet();
let likes;

beforeEach(async () => {
  likes = new Likes(freshet.config);
  await likes.createTable();
});

async function countsInStream() {
  const records = await freshet.records("likes");
  return records.map((record) => Number(record.dynamodb.NewImage.likes.N));
}

test("a like that is retried counts once", async () => {
  await likes.add("hello");
  await freshet.fail("UpdateItem", "InternalServerError", 2);
  await likes.add("hello");

  expect(await countsInStream()).toEqual([1, 2]);
});

test("a like is given up after three errors", async () => {
  await freshet.fail("UpdateItem", "InternalServerError", 3);

  await expect(likes.add("hello")).rejects.toMatchObject({ name: "InternalServerError" });
  expect(await countsInStream()).toEqual([]);
});
