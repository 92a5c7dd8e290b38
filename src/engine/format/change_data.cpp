#include "engine/format/change_data.hpp"

#include <boost/algorithm/hex.hpp>

#include "base/json_writer.hpp"
#include "engine/format/identifiers.hpp"

namespace freshet::engine {

namespace {

// AWS encodes binary values in base64 a second time. A quote within a string is always escaped, so
// the marks that are looked for here can only be the JSON's own.
std::string with_binaries_encoded_again(std::string_view json) {
  std::string out;
  const auto copy = [&](std::size_t count) {
    out += json.substr(0, count);
    json.remove_prefix(count);
  };
  const auto encode_string = [&] {
    copy(1);
    const std::size_t length = json.find('"');
    out += to_base64(json.substr(0, length));
    json.remove_prefix(length);
    copy(1);
  };
  for (std::size_t at = 0; (at = json.find(R"({"B)")) != std::string_view::npos;) {
    copy(at + 1);
    if (json.starts_with(R"("B":")")) {
      copy(json.find(':') + 1);
      encode_string();
    } else if (json.starts_with(R"("BS":[)")) {
      for (copy(json.find('[')); !json.starts_with(']'); encode_string()) copy(1);
    }
  }
  return out += json;
}

std::string event_uuid(const TableId& table, Position position) {
  std::string id = EventIds(table).at(position);
  for (const std::size_t dash : {8, 13, 18, 23}) id.insert(dash, 1, '-');
  return id;
}

void write_images(JsonWriter& out, const ChangeImages& change) {
  const StoredItem key(change.key);
  out.raw("Keys", with_binaries_encoded_again(key.json()));
  if (change.after) out.raw("NewImage", with_binaries_encoded_again(change.after.stored()->json()));
  if (change.before)
    out.raw("OldImage", with_binaries_encoded_again(change.before.stored()->json()));
  const std::size_t bytes =
      key.size_bytes() + change.after.size_bytes() + change.before.size_bytes();
  out.integer("SizeBytes", static_cast<std::int64_t>(bytes));
}

}  // namespace

std::string change_partition_key(std::string_view item_key) {
  return boost::algorithm::hex(md5_of(item_key));
}

Bytes change_data(const Table& table, Position position, const ChangeImages& change) {
  const bool in_micros = table.live_destination()->precision == TimePrecision::Microsecond;
  const std::string_view event_if_existed = change.after ? "MODIFY" : "REMOVE";
  return json_object([&](JsonWriter& out) {
    out.string("awsRegion", table.arn.owner.region);
    out.string("eventID", event_uuid(table.id, position));
    out.string("eventName", change.before ? event_if_existed : "INSERT");
    out.raw("userIdentity", change.cause == Cause::Expiry
                                ? R"({"principalId":"dynamodb.amazonaws.com","type":"Service"})"
                                : "null");
    out.string("recordFormat", "application/json");
    out.string("tableName", table.arn.table.text());
    out.object("dynamodb", [&] {
      out.integer("ApproximateCreationDateTime", position.micros / (in_micros ? 1 : 1000));
      write_images(out, change);
      if (in_micros) out.string("ApproximateCreationDateTimePrecision", "MICROSECOND");
    });
    out.string("eventSource", "aws:dynamodb");
  });
}

}  // namespace freshet::engine
