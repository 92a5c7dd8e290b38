#include "client/copy/copy.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/ascii.hpp"
#include "base/printable.hpp"
#include "client/copy/item_writer.hpp"
#include "client/copy/table_definition.hpp"
#include "client/sdk/api_client.hpp"
#include "client/sdk/endpoint.hpp"
#include "client/sdk/json.hpp"
#include "client/terminal.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

using namespace std::chrono_literals;

// A wrong URL should show at once, while a copy under way is worth waiting for.
constexpr Duration retry_timeout_at_first = 1s;
constexpr Duration retry_timeout_under_way = 1min;

std::set<std::string> all_tables(ApiClient& api) {
  std::set<std::string> names;
  Json request = Json::object();
  while (true) {
    const Json answer = api.call("ListTables", request);
    const Json& listed = require_at(answer, {"TableNames"});
    for (const Json& name : listed) names.insert(text_at(name));
    const std::string last = text_at(answer, {"LastEvaluatedTableName"});
    if (last.empty()) return names;
    request["ExclusiveStartTableName"] = last;
  }
}

// The descriptions of the tables to copy, once it is known that all of them can be.
std::vector<Json> plan(const Endpoint& from, const Endpoint& to,
                       const std::vector<std::string>& asked) {
  ApiClient source(from, RetryPolicy(retry_timeout_at_first));
  ApiClient destination(to, RetryPolicy(retry_timeout_at_first));
  const auto names = asked.empty() ? all_tables(source) : std::set(asked.begin(), asked.end());
  const auto fault = [&](const Endpoint& where, const std::string& what) {
    return std::runtime_error(
        printable(fmt::format("{} {} in {} for this access key; nothing was copied",
                              where.url.origin(), what, where.region)));
  };
  if (names.empty()) throw fault(from, "has no tables");
  std::vector<Json> descriptions;
  for (const std::string& name : names) {
    auto description = source.describe_table(name);
    if (!description) throw fault(from, "has no table " + name);
    if (destination.describe_table(name)) throw fault(to, "already has a table " + name);
    descriptions.push_back(*std::move(description));
  }
  return descriptions;
}

class Copier {
 public:
  Copier(const Endpoint& from, const Endpoint& to, const std::stop_token& stop)
      : stop_(stop),
        source_(from, retries_, stop),
        destination_(to, retries_, stop),
        writer_(to, retries_, stop) {}

  void copy(const Json& table) {
    name_ = text_at(table, {"TableName"});
    Json definition = table_definition(table);
    if (Json tags = tags_of(table); !tags.empty()) definition["Tags"] = std::move(tags);
    destination_.call("CreateTable", definition);
    try {
      await_active();
      const std::int64_t items = copy_items(table);
      copy_late_settings(table);
      print_now(
          fmt::format("Copied {}: {} item{}\n", printable(name_), items, items == 1 ? "" : "s"));
    } catch (const std::exception& failure) {
      throw std::runtime_error(
          fmt::format("{}; the copy of {} is incomplete: delete it and try again", failure.what(),
                      printable(name_)));
    }
  }

 private:
  // DynamoDB Local has no tags, and other servers lack other features.
  std::optional<Json> ask_if_supported(std::string_view operation, const Json& request) {
    try {
      return source_.call(operation, request);
    } catch (const CallError& error) {
      if (!error.is(ErrorCode::UnknownOperation)) throw;
      return std::nullopt;
    }
  }

  Json tags_of(const Json& table) {
    Json tags = Json::array();
    Json request{{"ResourceArn", text_at(table, {"TableArn"})}};
    while (const auto page = ask_if_supported("ListTagsOfResource", request)) {
      const Json* listed = find_at(*page, {"Tags"});
      if (listed == nullptr) break;
      for (const Json& tag : *listed) tags.push_back(tag);
      const std::string token = text_at(*page, {"NextToken"});
      if (token.empty()) break;
      request["NextToken"] = token;
    }
    return tags;
  }

  void await_active() {
    for (Backoff backoff(2s);; pause(backoff.next(), stop_)) {
      const auto answer = destination_.describe_table(name_);
      if (!answer) throw std::runtime_error("the new table has disappeared");
      if (text_at(*answer, {"Table", "TableStatus"}) == "ACTIVE") return;
    }
  }

  std::int64_t copy_items(const Json& table) {
    const auto expected = parse_whole<std::int64_t>(text_at(table, {"ItemCount"}));
    const ProgressBar bar(name_, expected.value_or(0));
    std::int64_t copied = 0;
    Json request{{"TableName", name_}, {"ConsistentRead", true}};
    while (true) {
      const Json page = source_.call("Scan", request);
      const Json& listed = require_at(page, {"Items"});
      if (!listed.is_array()) throw std::runtime_error("the server's answer has no list of Items");
      const auto& items = listed.get_ref<const Json::array_t&>();
      writer_.write(name_, items);
      bar.show(copied += std::ssize(items));
      const Json* last_key = find_at(page, {"LastEvaluatedKey"});
      if (last_key == nullptr) return copied;
      request["ExclusiveStartKey"] = *last_key;
    }
  }

  // These settings follow the items, so that the stream does not report the copying, and a failed
  // copy is easy to delete. The stream precedes expiry, so that it reports every expired item.
  void copy_late_settings(const Json& table) {
    if (text_at(table, {"StreamSpecification", "StreamEnabled"}) == "true") {
      update_table("StreamSpecification", require_at(table, {"StreamSpecification"}));
    }
    copy_expiry();
    if (text_at(table, {"DeletionProtectionEnabled"}) == "true") {
      update_table("DeletionProtectionEnabled", true);
    }
  }

  void update_table(std::string_view setting, const Json& value) {
    destination_.call("UpdateTable", {{"TableName", name_}, {setting, value}});
    await_active();
  }

  void copy_expiry() {
    const auto answer = ask_if_supported("DescribeTimeToLive", {{"TableName", name_}});
    const Json* expiry = answer ? find_at(*answer, {"TimeToLiveDescription"}) : nullptr;
    if (expiry == nullptr || !text_at(*expiry, {"TimeToLiveStatus"}).starts_with("ENABL")) return;
    const Json setting{{"AttributeName", text_at(*expiry, {"AttributeName"})}, {"Enabled", true}};
    destination_.call("UpdateTimeToLive",
                      {{"TableName", name_}, {"TimeToLiveSpecification", setting}});
  }

  const RetryPolicy retries_{retry_timeout_under_way};
  std::stop_token stop_;
  ApiClient source_;
  ApiClient destination_;
  ItemWriter writer_;
  std::string name_;
};

}  // namespace

int run_copy(const CopyOptions& options) {
  const Endpoint from = Endpoint::at(url_from("--from", options.from));
  Endpoint to = Endpoint::at(url_from("--to", options.to));
  if (!options.to_region.empty()) to.region = options.to_region;

  const std::vector<Json> descriptions = plan(from, to, options.tables);
  const StopOnSignal signals;
  Copier copier(from, to, signals.token());
  for (const Json& description : descriptions) {
    copier.copy(require_at(description, {"Table"}));
  }
  return 0;
}

}  // namespace freshet::client
