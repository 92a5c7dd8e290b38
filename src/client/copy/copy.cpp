#include "client/copy/copy.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "base/printable.hpp"
#include "client/copy/item_writer.hpp"
#include "client/copy/progress_bar.hpp"
#include "client/copy/table_definition.hpp"
#include "client/sdk/api_client.hpp"
#include "client/sdk/json_path.hpp"
#include "client/terminal.hpp"
#include "client/waiting.hpp"

namespace freshet::client {
namespace {

using namespace std::chrono_literals;

// A wrong URL should show at once, while a copy under way is worth waiting for.
constexpr Duration patience_at_first = 1s;
constexpr Duration patience_under_way = 1min;

std::set<std::string> all_tables(ApiClient& api) {
  std::set<std::string> names;
  std::string after;
  do {
    const JsonDocument answer = api.call("ListTables", [&](JsonWriter& out) {
      if (!after.empty()) out.string("ExclusiveStartTableName", after);
    });
    for (const JsonView name : require_at(answer.root(), {"TableNames"}))
      names.emplace(name.text());
    after = text_at(answer.root(), {"LastEvaluatedTableName"});
  } while (!after.empty());
  return names;
}

// The descriptions of the tables to copy, once it is known that all of them can be.
std::vector<JsonDocument> plan(const Endpoint& from, const Endpoint& to,
                               const std::vector<std::string>& asked) {
  ApiClient source(from, RetryPolicy(patience_at_first));
  ApiClient destination(to, RetryPolicy(patience_at_first));
  const auto names = asked.empty() ? all_tables(source) : std::set(asked.begin(), asked.end());
  const auto fault = [&](const Endpoint& where, const std::string& what) {
    return std::runtime_error(
        printable(fmt::format("{} {} in {} for this access key; nothing was copied",
                              where.url.origin(), what, where.region)));
  };
  if (names.empty()) throw fault(from, "has no tables");
  std::vector<JsonDocument> descriptions;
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

  void copy(JsonView table) {
    name_ = text_at(table, {"TableName"});
    const std::string tags = tags_of(table);
    destination_.call("CreateTable", [&](JsonWriter& out) {
      write_table_definition(table, out);
      if (tags != "[]") out.raw("Tags", tags);
    });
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
  std::optional<JsonDocument> ask_if_supported(std::string_view operation,
                                               const ApiClient::WriteMembers& write) {
    try {
      return source_.call(operation, write);
    } catch (const CallError& error) {
      if (!error.is(ErrorCode::UnknownOperation)) throw;
      return std::nullopt;
    }
  }

  std::string tags_of(JsonView table) {
    JsonWriter tags;
    tags.array([&] {
      std::string token;
      do {
        const auto page = ask_if_supported("ListTagsOfResource", [&](JsonWriter& out) {
          out.string("ResourceArn", text_at(table, {"TableArn"}));
          if (!token.empty()) out.string("NextToken", token);
        });
        const auto listed = page ? page->root().find("Tags") : std::nullopt;
        if (!listed) return;
        for (const JsonView tag : *listed) tags.copy(tag);
        token = text_at(page->root(), {"NextToken"});
      } while (!token.empty());
    });
    return std::move(tags).take();
  }

  void await_active() {
    for (Backoff backoff(2s);; pause(backoff.next(), stop_)) {
      const auto answer = destination_.describe_table(name_);
      if (!answer) throw std::runtime_error("the new table has disappeared");
      if (text_at(answer->root(), {"Table", "TableStatus"}) == "ACTIVE") return;
    }
  }

  std::int64_t copy_items(JsonView table) {
    const auto expected = table.find("ItemCount");
    const ProgressBar bar(name_, expected ? expected->integer().value_or(0) : 0);
    std::int64_t copied = 0;
    std::string after;
    do {
      const JsonDocument page = source_.call("Scan", [&](JsonWriter& out) {
        out.string("TableName", name_);
        out.boolean("ConsistentRead", true);
        if (!after.empty()) out.raw("ExclusiveStartKey", after);
      });
      const JsonView listed = require_at(page.root(), {"Items"});
      const std::vector<JsonView> items(listed.begin(), listed.end());
      writer_.write(name_, items);
      bar.show(copied += std::ssize(items));
      const auto last_key = page.root().find("LastEvaluatedKey");
      after = last_key ? json_text(*last_key) : "";
    } while (!after.empty());
    return copied;
  }

  // After the items: copying them is no change for a stream to report, and a copy that failed must
  // be easy to delete. The stream comes before expiry, whose deletions are changes.
  void copy_late_settings(JsonView table) {
    if (text_at(table, {"StreamSpecification", "StreamEnabled"}) == "true") {
      update_table("StreamSpecification", require_at(table, {"StreamSpecification"}));
    }
    copy_expiry();
    if (const auto guard = table.find("DeletionProtectionEnabled"); guard && guard->is_true()) {
      update_table("DeletionProtectionEnabled", *guard);
    }
  }

  void update_table(std::string_view setting, JsonView value) {
    destination_.call("UpdateTable", [&](JsonWriter& out) {
      out.string("TableName", name_);
      out.key(setting).copy(value);
    });
    await_active();
  }

  void copy_expiry() {
    const auto answer = ask_if_supported("DescribeTimeToLive",
                                         [&](JsonWriter& out) { out.string("TableName", name_); });
    const auto expiry = answer ? answer->root().find("TimeToLiveDescription") : std::nullopt;
    if (!expiry || !text_at(*expiry, {"TimeToLiveStatus"}).starts_with("ENABL")) return;
    destination_.call("UpdateTimeToLive", [&](JsonWriter& out) {
      out.string("TableName", name_);
      out.object("TimeToLiveSpecification", [&] {
        out.string("AttributeName", text_at(*expiry, {"AttributeName"}));
        out.boolean("Enabled", true);
      });
    });
  }

  const RetryPolicy retries_{patience_under_way};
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

  const std::vector<JsonDocument> descriptions = plan(from, to, options.tables);
  const StopOnSignal signals;
  Copier copier(from, to, signals.token());
  for (const JsonDocument& description : descriptions) {
    copier.copy(require_at(description.root(), {"Table"}));
  }
  return 0;
}

}  // namespace freshet::client
