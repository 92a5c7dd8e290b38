// Random sequences of every kind of write, sent as JSON to a server on each backend.
// RC_PARAMS="seed=N max_success=M" replays a failure or runs for longer.

#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <rapidcheck.h>

#include "model/value_json.hpp"
#include "server/client.hpp"

using namespace freshet;
using namespace freshet::fixture;

namespace {

struct Call {
  std::string operation;
  std::string body;
};

void showValue(const Call& call, std::ostream& out) { out << call.operation << ' ' << call.body; }

std::string one_of(const Strings& choices) {
  return *rc::gen::resize(100, rc::gen::elementOf(choices));
}

// Fills in a template: each @word becomes a random fragment, which may hold more of them.
std::string expand(std::string text) {
  static const std::map<std::string, Strings> grammar = {
      {"table", {R"("TableName":"table")"}},
      {"k", {"a", "b", "c"}},
      {"n", {"1", "2", "3"}},
      {"key", {R"({"k":{"S":"@k"},"r":{"N":"@n"}})"}},
      {"item", {R"({"k":{"S":"@k"},"r":{"N":"@n"}@rest})"}},
      {"rest",
       {"", R"(,"v":{"N":"@n"})", R"(,"v":{"N":"@n"},"g":{"S":"@k"},"x":{"N":"@n"})",
        R"(,"g":{"S":"@k"},"s":{"NS":["@n"]})", R"(,"v":{"S":"not a number"})"}},
      {"if",
       {"", "", R"x(,"ConditionExpression":"attribute_exists(k)")x",
        R"x(,"ConditionExpression":"attribute_not_exists(k)")x",
        R"(,"ConditionExpression":"v < r")"}},
      {"update",
       {R"("UpdateExpression":"SET v = v + :n","ExpressionAttributeValues":{":n":{"N":"@n"}})",
        R"("UpdateExpression":"SET g = :g REMOVE x","ExpressionAttributeValues":{":g":{"S":"@k"}})",
        R"("UpdateExpression":"ADD v :n, s :s","ExpressionAttributeValues":{":n":{"N":"@n"},":s":{"NS":["@n"]}})",
        R"("UpdateExpression":"DELETE s :s","ExpressionAttributeValues":{":s":{"NS":["@n"]}})",
        R"("UpdateExpression":"REMOVE v")"}},
      {"request", {R"({"PutRequest":{"Item":@item}})", R"({"DeleteRequest":{"Key":@key}})"}},
      {"action",
       {R"({"Put":{@table,"Item":@item@if}})", R"({"Delete":{@table,"Key":@key@if}})",
        R"({"Update":{@table,"Key":@key,@update@if}})",
        R"x({"ConditionCheck":{@table,"Key":@key,"ConditionExpression":"attribute_exists(v)"}})x"}},
      {"statement",
       {R"("Statement":"INSERT INTO \"table\" VALUE {'k':'@k','r':@n,'v':@n}")",
        R"("Statement":"UPDATE \"table\" SET g = '@k' SET x = @n WHERE k = '@k' AND r = @n")",
        R"("Statement":"DELETE FROM \"table\" WHERE k = '@k' AND r = @n")"}},
  };
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
    const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1);
    text.replace(at, end - at, one_of(grammar.at(text.substr(at + 1, end - at - 1))));
  }
  return text;
}

Call any_write() {
  static const std::vector<Call> templates = {
      {"PutItem",
       R"({@table,"Item":@item@if,"ReturnValues":"ALL_OLD","ReturnConsumedCapacity":"INDEXES"})"},
      {"PutItem", R"({@table,"Item":@item,"Expected":{"v":{"Exists":false}}})"},
      {"UpdateItem", R"({@table,"Key":@key,@update@if,"ReturnValues":"ALL_NEW"})"},
      {"UpdateItem",
       R"({@table,"Key":@key,"AttributeUpdates":{"v":{"Action":"ADD","Value":{"N":"@n"}},"g":{"Action":"DELETE"}}})"},
      {"DeleteItem", R"({@table,"Key":@key@if,"ReturnValues":"ALL_OLD"})"},
      {"BatchWriteItem", R"({"RequestItems":{"table":[@request,@request,@request]}})"},
      {"TransactWriteItems", R"({"TransactItems":[@action,@action]})"},
      {"ExecuteStatement", "{@statement}"},
      {"BatchExecuteStatement", R"({"Statements":[{@statement},{@statement}]})"},
      {"ExecuteTransaction", R"({"TransactStatements":[{@statement},{@statement}]})"},
  };
  const Call chosen = *rc::gen::resize(100, rc::gen::elementOf(templates));
  return {chosen.operation, expand(chosen.body)};
}

engine::TableSpec indexed_spec() {
  using enum engine::ProjectionType;
  const KeyAttribute k{"k"};
  const KeyAttribute v{"v", ValueType::Number};
  engine::TableSpec spec = usual_spec();
  spec.key = {{k, {"r", ValueType::Number}}};
  spec.billing = engine::BillingMode::PayPerRequest;
  spec.indexes = {
      {.name = "all", .key = {{v}}, .projection = All},
      {.name = "some", .key = {{{"g"}, v}}, .projection = Include, .included = {"x"}},
      {.name = "local", .kind = engine::IndexKind::Local, .key = {{k, v}}, .projection = KeysOnly}};
  return spec;
}

std::vector<Item> derive(const engine::IndexSpec& index, const std::vector<Item>& table) {
  std::vector<Item> entries;
  for (const Item& item : table) {
    const auto has = [&](const KeyAttribute& key) { return item.find(key.name) != nullptr; };
    if (!std::ranges::all_of(index.key.attributes, has)) continue;
    Item& entry = entries.emplace_back();
    for (const auto& [name, value] : item) {
      const bool kept = index.projection == engine::ProjectionType::All || name == "k" ||
                        name == "r" || index.key.contains(name) ||
                        std::ranges::count(index.included, name) != 0;
      if (kept) entry.set(name, value);
    }
  }
  return entries;
}

class Subject {
 public:
  explicit Subject(Backend backend) : world_(backend) {}

  // Each answer's status and body.
  Strings run(const std::vector<Call>& calls) {
    outcome_of([&] { server_.drop(); });
    const engine::TableSpec spec = server_.create(indexed_spec()).spec;
    Strings answers;
    for (const Call& call : calls) {
      const std::size_t records = server_.events().size();
      const http::Response response = client_.send(call.operation, call.body);
      RC_ASSERT(response.result_int() < 500);
      if (response.result_int() != 200) RC_ASSERT(server_.events().size() == records);
      successes_[call.operation] += response.result_int() == 200 ? 1 : 0;
      answers.push_back(fmt::format("{} {}", response.result_int(), response.body()));
    }
    const std::vector<Item> table = server_.scan();
    RC_ASSERT(std::ranges::is_permutation(replay(), table));
    for (const engine::IndexSpec& index : spec.indexes) {
      RC_ASSERT(std::ranges::is_permutation(server_.scan(index.name), derive(index, table)));
    }
    answers.push_back(client_.send("Scan", R"({"TableName":"table"})").body());
    return answers;
  }

  const std::map<std::string, int>& successes() const { return successes_; }

 private:
  std::vector<Item> replay() {
    std::vector<Item> items;
    for (const Record& record : server_.records(server_.stream())) {
      const Item& either = record.old_image ? *record.old_image : *record.new_image;
      const auto previous = std::ranges::find_if(items, [&](const Item& item) {
        return *item.find("k") == *either.find("k") && *item.find("r") == *either.find("r");
      });
      const auto previous_image = previous == items.end() ? std::nullopt : std::optional(*previous);
      const bool follows =
          record.old_image == previous_image && record.old_image != record.new_image;
      RC_ASSERT(follows);
      if (previous != items.end()) items.erase(previous);
      if (record.new_image) items.push_back(*record.new_image);
    }
    return items;
  }

  World world_;
  Server server_{world_};
  Client client_{server_};
  std::map<std::string, int> successes_;
};

}  // namespace

TEST_CASE("after any writes, the stream and the indexes match the table, alike on both backends") {
  setenv("RC_PARAMS", "seed=1 max_success=60 max_size=40", 0);
  Subject sqlite(Backend::SqliteFile);
  Subject postgres(Backend::Postgres);
  CHECK(rc::check([&] {
    const auto calls = *rc::gen::container<std::vector<Call>>(rc::gen::exec(any_write));
    RC_ASSERT(sqlite.run(calls) == postgres.run(calls));
  }));

  // A template that is always refused would test nothing.
  CHECK(sqlite.successes().size() == 8);
  for (const auto& entry : sqlite.successes()) CHECK_MESSAGE(entry.second > 0, entry.first);
}
