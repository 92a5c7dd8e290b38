#include "simulation/oracle.hpp"

#include <algorithm>

namespace freshet::simulation {
namespace {

using fixture::outcome_of;

Items changed(Items items, const Oracle::Changes& changes) {
  for (const auto& [key, item] : changes) {
    items.erase(key);
    if (item) items.emplace(key, *item);
  }
  return items;
}

bool has_expired(const Item& item, const engine::TableSpec& spec, Instant now) {
  const Value* expiry = spec.expiry_attribute ? item.find(*spec.expiry_attribute) : nullptr;
  return expiry != nullptr && expiry->as<Number>()->approximate() <= epoch_seconds(now);
}

}  // namespace

Items by_key(const std::vector<Item>& items) {
  Items keyed;
  for (const Item& item : items) keyed.emplace(*item.find("k")->as<std::string>(), item);
  expect(keyed.size() == items.size(), "a scan gives each item once");
  return keyed;
}

void Oracle::write(fixture::Server& server, const Changes& changes) {
  engine::WriteRequest request{.owner = server.arn.owner,
                               .kind = engine::WriteRequest::Kind::Transaction};
  for (const auto& [key, after] : changes) {
    request.writes.push_back({name_, engine::Delete{Item({{"k", Value(key)}})}});
    if (after) request.writes.back().action = engine::Put(*after);
  }
  try {
    server.write(request);
  } catch (const storage::OutcomeUnknown&) {
    doubtful_ = changes;
    throw;
  }
  expect(table_.has_value(), "a write needs a table");
  items_ = changed(items_, changes);
}

void Oracle::drop(fixture::Server& server) {
  try {
    server.drop();
    may_be_deleted_ = true;
  } catch (const storage::OutcomeUnknown&) {
    may_be_deleted_ = true;
    throw;
  }
}

void Oracle::check(fixture::Server& server, Instant now) {
  server.arn.table = name_;
  std::optional<engine::TableDescription> table;
  outcome_of([&] { table = server.describe(); });
  if (table_ && (!table || table->id != table_)) retire(server, table.has_value(), now);
  if (table) check_live(server, *table, now);
  doubtful_.reset();
  may_be_deleted_ = false;
}

void Oracle::retire(fixture::Server& server, bool recreated, Instant now) {
  const bool emptied = spec_.tags.contains("freshet:delete-on-empty") &&
                       std::ranges::all_of(items_, [&](const auto& entry) {
                         return has_expired(entry.second, spec_, now);
                       });
  expect(may_be_deleted_ || emptied, "a table goes only if it was deleted, or stood empty");
  if (consumer_ && !recreated) {
    consumer_->catch_up(server, issued_);
    expect(consumer_->has_ended(), "a deleted table's stream stays readable, and ends");
  }
  if (consumer_) retired_stream_ = consumer_->arn();
  table_.reset();
  items_.clear();
  consumer_.reset();
}

void Oracle::check_live(fixture::Server& server, const engine::TableDescription& table,
                        Instant now) {
  if (!table_) issued_.add(table.id.text());
  table_ = table.id;
  spec_ = table.spec;
  if (retired_stream_) {
    expect(outcome_of([&] { server.shards(*retired_stream_); }) == "ResourceNotFoundException",
           "an old ARN never resolves to a new table");
  }

  const Items actual = by_key(server.scan());
  check_items(actual, table, now);
  check_stream(server, actual, table);
  if (!table.indexes.empty() && table.indexes[0].status == engine::Status::Active) {
    expect(by_key(server.scan("by_v")) == actual && table.indexes[0].usage == table.usage,
           "an index equals its table");
  }
}

void Oracle::check_items(const Items& actual, const engine::TableDescription& table, Instant now) {
  if (doubtful_ && actual == changed(items_, *doubtful_)) items_ = actual;
  std::erase_if(items_, [&](const auto& entry) {
    return !actual.contains(entry.first) && has_expired(entry.second, table.spec, now);
  });
  expect(actual == items_, "the table holds the acknowledged writes, whole, and no others");
  expect(table.usage.items == std::ssize(actual), "the item count is exact");
}

void Oracle::check_stream(fixture::Server& server, const Items& actual,
                          const engine::TableDescription& table) {
  if (table.spec.stream && !consumer_) {
    issued_.add(table.latest_stream->text());
    consumer_.emplace(*table.latest_stream, actual);
  }
  if (!consumer_) return;
  consumer_->catch_up(server, issued_);
  expect(consumer_->replica() == actual, "replaying the stream gives the table");
  expect(consumer_->has_ended() == !table.spec.stream, "a stream has open shards while it is on");
  if (!table.spec.stream) consumer_.reset();
}

}  // namespace freshet::simulation
