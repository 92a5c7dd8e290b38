#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "base/json.hpp"
#include "engine/engine.hpp"
#include "engine/upgrade/migrations.hpp"
#include "fuzz/target.hpp"
#include "http/caller.hpp"
#include "model/value_json.hpp"
#include "server/dispatcher.hpp"
#include "sqlite/store.hpp"

namespace freshet::fuzz {
namespace {

constexpr std::string_view create_table = R"(DynamoDB_20120810.CreateTable {"TableName": "tab",
    "BillingMode": "PAY_PER_REQUEST",
    "AttributeDefinitions": [{"AttributeName": "p", "AttributeType": "S"},
                             {"AttributeName": "s", "AttributeType": "N"},
                             {"AttributeName": "g", "AttributeType": "B"}],
    "KeySchema": [{"AttributeName": "p", "KeyType": "HASH"},
                  {"AttributeName": "s", "KeyType": "RANGE"}],
    "GlobalSecondaryIndexes": [{"IndexName": "idx", "Projection": {"ProjectionType": "KEYS_ONLY"},
                                "KeySchema": [{"AttributeName": "g", "KeyType": "HASH"}]}],
    "VectorIndexes": [{"IndexName": "vec", "Projection": {"ProjectionType": "ALL"},
                       "VectorAttribute": {"AttributeName": "v"}, "Dimensions": 2,
                       "DistanceFunction": "COSINE",
                       "SearchSchema": [{"AttributeName": "s",
                                         "SearchSchemaElementType": "INLINE_FILTER"}]}],
    "StreamSpecification": {"StreamEnabled": true, "StreamViewType": "NEW_AND_OLD_IMAGES"}})";

// A request that every server starts with.
struct Preparation {
  std::string_view request;
  // In later requests, the placeholder stands for this member of the answer. No fuzzer could guess
  // such a value.
  std::string_view member;
  std::string_view placeholder;
};

constexpr auto preparations = std::to_array<Preparation>({
    {create_table, "LatestStreamArn", "$stream"},
    {R"(DynamoDB_20120810.PutItem {"TableName": "tab",
        "Item": {"p": {"S": "v"}, "s": {"N": "1"}, "v": {"L": [{"N": "1"}, {"N": "2"}]}}})"},
    {R"(DynamoDBStreams_20120810.DescribeStream {"StreamArn": "$stream"})", "ShardId", "$shard"},
    {R"(DynamoDBStreams_20120810.GetShardIterator {"StreamArn": "$stream", "ShardId": "$shard",
        "ShardIteratorType": "TRIM_HORIZON"})",
     "ShardIterator", "$iterator"},
    {R"(DynamoDB_20120810.CreateBackup {"TableName": "tab", "BackupName": "bak"})", "BackupArn",
     "$backup"},
    {R"(Kinesis_20131202.CreateStream {"StreamName": "kin", "ShardCount": 1})"},
    {R"(Kinesis_20131202.PutRecord {"StreamName": "kin", "PartitionKey": "a", "Data": "YQ=="})",
     "SequenceNumber", "$kinesis_sequence"},
    {R"(Kinesis_20131202.GetShardIterator {"StreamName": "kin", "ShardId": "shardId-000000000000",
        "ShardIteratorType": "TRIM_HORIZON"})",
     "ShardIterator", "$kinesis_iterator"},
    {R"(/_freshet/snapshot {"Name": "snap"})"},
});

// No lag hides an item from this read.
constexpr std::string_view scan =
    R"(DynamoDB_20120810.Scan {"TableName": "tab", "ConsistentRead": true})";

bool is_control(std::string_view input) { return input.starts_with("/_freshet/"); }

// Whether the request, if it succeeds, may remove the table or make later requests fail or wait.
bool spoils_server(std::string_view input) {
  constexpr auto beginnings = std::to_array<std::string_view>(
      {"DynamoDB_20120810.DeleteTable ", "/_freshet/clock", "/_freshet/faults", "/_freshet/reset",
       "/_freshet/restore", "/_freshet/sweep"});
  return std::ranges::any_of(beginnings, [&](auto start) { return input.starts_with(start); });
}

// The first member with that name, at any depth.
std::string string_member(std::string_view json, std::string_view name) {
  const std::string opening = fmt::format(R"("{}":")", name);
  const std::size_t at = json.find(opening);
  require(at != std::string_view::npos, "a preparation's answer has its member");
  return std::string(split_at('"', json.substr(at + opening.size())).first);
}

void parse_items(std::string_view page) {
  const JsonDocument document(page);
  const JsonView items = document.root().find("Items").value();
  for (const JsonView item : items) read_item(item);
}

// The whole server but for its sockets and buckets, with a table, a backup and a Kinesis stream.
class Server {
 public:
  Server() {
    for (const auto& [request, member, placeholder] : preparations) {
      const http::Response response = ask(request);
      require(response.result_int() == 200, "each preparation succeeds");
      if (!member.empty()) values_[placeholder] = string_member(response.body(), member);
    }
  }

  // X-Amz-Target or a control's path, a space, and the body. Each form feed after that begins
  // one more header, as NAME:VALUE.
  http::Response ask(std::string_view input) {
    auto [call, headers] = split_at('\f', input);
    const auto [target, body] = split_at(' ', call);
    const bool is_kinesis = target.starts_with("Kinesis");
    http::Request request(http::Verb::post, is_control(target) ? target : "/", 11,
                          std::string(body));
    for (const auto& [placeholder, value] : values_) {
      boost::replace_all(request.body(), placeholder, value);
    }
    if (!is_control(target)) request.insert("X-Amz-Target", target);
    request.insert("Content-Type",
                   is_kinesis ? "application/x-amz-json-1.1" : "application/x-amz-json-1.0");
    request.insert(
        "Authorization",
        fmt::format("AWS4-HMAC-SHA256 Credential=key/20260101/us-east-1/{}/aws4_request, "
                    "SignedHeaders=host, Signature=0",
                    is_kinesis ? "kinesis" : "dynamodb"));
    while (!headers.empty()) {
      const auto [header, rest] = split_at('\f', std::exchange(headers, {}));
      const auto [name, value] = split_at(':', header);
      request.set(name, value);
      headers = rest;
    }
    return caller_.send(request);
  }

  bool is_worn() { return ++inputs_ % 1000 == 0; }

 private:
  std::unique_ptr<storage::Store> store_ = sqlite::open_store(
      std::string(sqlite::in_memory), storage::Sync::Normal, engine::migrations());
  server::Metrics metrics_;
  engine::Engine engine_{*store_, {}, metrics_};
  http::Caller caller_{server::make_dispatcher(engine_, metrics_, {.test_controls = true})};
  // By placeholder.
  std::map<std::string_view, std::string> values_;
  std::size_t inputs_ = 0;
};

bool check(std::string_view input) {
  // Starting a server for each input would take most of the time.
  static std::unique_ptr<Server> server = std::make_unique<Server>();
  if (server->is_worn()) server = std::make_unique<Server>();

  const std::string before = server->ask(scan).body();
  const http::Response response = server->ask(input);
  const unsigned status = response.result_int();
  if (input.find('\f') != std::string_view::npos) {
    // Headers can ask for other refusals, for a compressed answer, or for any other operation.
    require(status < 500, "no header is the server's fault");
    if (status == 200) server = std::make_unique<Server>();
    return status == 200;
  }
  require(status == 200 || status == 400 || (status == 404 && is_control(input)),
          "no request is the server's fault");
  const bool has_body = !response.body().empty();
  require(has_body || input.find("agResource ") != std::string_view::npos, "an answer has a body");
  if (has_body) without_refusal([&] { return JsonDocument(response.body()); });

  if (status == 200 && spoils_server(input)) {
    server = std::make_unique<Server>();
  } else {
    const http::Response after = server->ask(scan);
    require(after.result_int() == 200, "whatever is stored can be read");
    without_refusal([&] { parse_items(after.body()); });
    require(status == 200 || after.body() == before, "a refused request changes nothing");
  }
  return status == 200;
}

const Registration registration("request", check);

}  // namespace
}  // namespace freshet::fuzz
