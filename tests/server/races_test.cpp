#include <latch>

#include <doctest/doctest.h>

#include "server/client.hpp"

using namespace freshet;
using namespace freshet::fixture;

namespace {

const std::string insert = R"({"Statement":"INSERT INTO \"table\" VALUE {'k':'a','v':1}"})";

bool says(const http::Response& response, std::string_view words) {
  return response.body().find(words) != std::string::npos;
}

}  // namespace

TEST_ON_BOTH("a full queue throttles each write alone, and takes more once it has drained") {
  constexpr int queue_length = 8192;
  World world(backend);
  Server server(world);
  server.create();
  Client client(server);

  std::latch drained(queue_length);
  http::Response put;
  http::Response batch;
  server.store.once(Point::AfterCommit, [&] {
    for (int i = 0; i < queue_length; ++i) {
      server.engine.submit(server.putting(item("first")), [&](auto&&...) { drained.count_down(); });
    }
    put = client.send("PutItem", R"({"TableName":"table","Item":{"k":{"S":"a"}}})");
    batch = client.send("BatchExecuteStatement", R"({"Statements":[)" + insert + "]}");
  });
  server.put(item("first"));
  drained.wait();

  CHECK(put.result_int() == 400);
  CHECK(says(put, "#ThrottlingException"));
  // Were the whole batch refused, a retry would repeat any statements that had been queued.
  CHECK(batch.result_int() == 200);
  CHECK(says(batch, R"("Code":"ThrottlingError")"));
  CHECK(server.scan() == std::vector{item("first")});
  CHECK(client.send("ExecuteStatement", insert).result_int() == 200);
}

TEST_ON_BOTH("a statement cannot touch a later table than the one it was compiled for") {
  World world(backend);
  Server server(world);
  server.create();
  Client client(server);
  const TableId first = server.engine.reader().current(server.arn.owner, server.arn.table).id;

  server.store.once(Point::BeforeLock, [&] {
    server.drop();
    server.create();
  });
  CHECK(says(client.send("ExecuteStatement", insert), "#ResourceNotFoundException"));
  CHECK(server.scan().empty());

  const auto& [owner, name] = server.arn;
  engine::Reader reader = server.engine.reader();
  const engine::ItemRead read{
      .table = name, .key = Item({{"k", Value(std::string("a"))}}), .table_id = first};
  CHECK(outcome_of([&] { reader.get({.owner = server.arn.owner, .reads = {read}}); }) ==
        "ResourceNotFoundException");
  const engine::PageRequest page{.owner = owner, .table = name, .table_id = first};
  CHECK(outcome_of([&] { reader.page(page); }) == "ResourceNotFoundException");
  CHECK(client.send("ExecuteStatement", insert).result_int() == 200);
}

TEST_ON_BOTH("reads are answered while a write waits to commit") {
  World world(backend);
  Server server(world);
  server.create();
  server.put(item("a", 1));
  Client client(server);

  // These calls block the committer, so they would never return if they needed it.
  Strings answers;
  server.store.once(Point::BeforeCommit, [&] {
    answers = {client.send("GetItem", R"({"TableName":"table","Key":{"k":{"S":"a"}}})").body(),
               client.send("Scan", R"({"TableName":"table"})").body()};
  });
  CHECK(client.send("PutItem", R"({"TableName":"table","Item":{"k":{"S":"a"},"v":{"N":"2"}}})")
            .result_int() == 200);

  REQUIRE(answers.size() == 2);
  for (const std::string& answer : answers) CHECK(answer.find(R"({"N":"1"})") != std::string::npos);
  CHECK(server.scan() == std::vector{item("a", 2)});
}
