#include "engine/upgrade/format_1.hpp"

#include <stdexcept>

#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/packing.hpp"
#include "engine/format/catalog_rows.hpp"
#include "engine/format/head.hpp"
#include "engine/format/item_row.hpp"
#include "engine/format/record.hpp"
#include "engine/format/token_row.hpp"
#include "model/value_json.hpp"

namespace freshet::engine {
namespace {

using storage::Space;

void require_well_formed(bool is_so) {
  if (!is_so) throw std::invalid_argument("malformed");
}

template <class Integer>
std::optional<Integer> take_optional(Unpacker& in) {
  return in.take<std::uint8_t>() == 0 ? std::nullopt : std::optional(in.take<Integer>());
}

Usage take_old_usage(Unpacker& in) { return {in.take<std::int64_t>(), in.take<std::int64_t>()}; }

Task take_old_task(Unpacker& in, Instant start) {
  const auto space = in.take<std::uint8_t>();
  require_well_formed(space <= index_of(Space::Records));
  const storage::KeyRange remaining{Bytes(in.take_sized()), Bytes(in.take_sized())};
  require_well_formed(remaining.from.size() + remaining.to.size() <=
                      2 * (storage::max_key_bytes + 1));
  if (const auto index = take_optional<IndexId>(in)) return {start, BuildIndex{*index, remaining}};
  return {start, EraseRows{Space{space}, remaining}};
}

// Its fields had no tags, and came in this order.
Bytes convert_head(std::string_view value) {
  Unpacker in(value);
  Head head{.version = in.take<std::int64_t>(),
            .last_position = {in.take<std::int64_t>()},
            .last_shard = in.take<ShardNumber>(),
            .last_write = instant_at(in.take<std::int64_t>()),
            .records = in.take<std::int64_t>(),
            .usage = take_old_usage(in),
            .purge_owner = take_optional<std::int64_t>(in)};
  using enum Deadline;
  for (const Deadline job : {Expiry, Emptiness, Rollover, Backfill, Purge}) {
    if (const auto due = take_optional<std::int64_t>(in)) head.deadline(job) = instant_at(*due);
  }
  for (auto left = in.take<std::uint32_t>(); left > 0; --left) {
    head.open_shards.push_back(
        {in.take<ShardNumber>(), in.take<std::uint32_t>(), {in.take<std::int64_t>()}});
  }
  for (auto left = in.take<std::uint32_t>(); left > 0; --left) {
    const auto index = in.take<IndexId>();
    head.index_usage[index] = take_old_usage(in);
  }
  // All of a table's tasks shared the deadline of the job that did them.
  const Instant start = head.deadline(Backfill).value_or(head.deadline(Purge).value_or(Instant()));
  for (auto left = in.take<std::uint32_t>(); left > 0; --left)
    head.tasks.push_back(take_old_task(in, start));
  require_well_formed(in.rest().empty());
  return head.encode();
}

// An index said only whether it was local. Recovery was a setting that kept no history, so its
// window starts now.
Bytes convert_definition(std::string_view value, Instant now) {
  nlohmann::json table = nlohmann::json::parse(value);
  for (nlohmann::json& index : table.at("spec").at("indexes")) {
    index["kind"] =
        index_kinds.name_of(index.at("local") == true ? IndexKind::Local : IndexKind::Global);
  }
  auto converted = decode<Table>(table.dump());
  if (const nlohmann::json& inert = table.at("spec").at("inert");
      inert.contains("recovery_since")) {
    converted.spec.recovery_days = inert.at("recovery_days").get<std::int64_t>();
    converted.recovery_start = {now};
  }
  return encode(converted);
}

Bytes convert_item(std::string_view value) {
  const StoredItem old = StoredItem::from_row(Bytes(value));
  const StoredItem item(old.parse());
  require_well_formed(item.size_bytes() == old.size_bytes());
  return item_row(item);
}

void require_record(std::string_view value) {
  const RecordHeader header = RecordHeader::decode(value);
  const JsonDocument images("{" + std::string(value.substr(RecordHeader::encoded_bytes)) + "}");
  std::size_t bytes = 0;
  for (const JsonView image : images.root()) bytes += size_bytes(read_item(image));
  require_well_formed(header.event <= Event::Remove && header.cause <= Cause::Expiry &&
                      images.root().find("Keys") && bytes == header.size_bytes);
}

Bytes convert(Space space, std::string_view value, Instant now) {
  if (space == Space::Heads) return convert_head(value);
  if (space == Space::Tables) return convert_definition(value, now);
  if (space == Space::Items || space == Space::IndexEntries) return convert_item(value);

  // The rest keep their form.
  if (space == Space::Names) decode<Name>(value);
  if (space == Space::Streams) decode<Stream>(value);
  if (space == Space::Shards) decode<Shard>(value);
  if (space == Space::Records) require_record(value);
  if (space == Space::Tokens) {
    require_well_formed(value.size() == sizeof(std::int64_t) + TokenRow::fingerprint_bytes);
  }
  if (space == Space::Deadlines || space == Space::Expiries) require_well_formed(value.empty());
  return Bytes(value);
}

}  // namespace

std::optional<Bytes> from_format_1(Space space, std::string_view value, Instant now) {
  try {
    return convert(space, value, now);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace freshet::engine
