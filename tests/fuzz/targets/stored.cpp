// What the server encodes and later reads back: rows, tokens and sequence numbers. A row is given
// without its checksum, which no fuzzer could find.

#include <map>
#include <stdexcept>
#include <utility>

#include "api/partiql/next_token.hpp"
#include "engine/format/catalog_rows.hpp"
#include "engine/format/head.hpp"
#include "engine/format/history_rows.hpp"
#include "engine/format/identifiers.hpp"
#include "engine/format/item_row.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/outbox_rows.hpp"
#include "engine/format/record.hpp"
#include "engine/format/token_row.hpp"
#include "engine/format/transfer_row.hpp"
#include "engine/format/vector_entries.hpp"
#include "engine/upgrade/format_1.hpp"
#include "fuzz/target.hpp"
#include "storage/errors.hpp"

namespace freshet::fuzz {
namespace {

using namespace engine;
using storage::Space;

// For reading what Freshet has itself just written.
auto without_damage(const auto& step) {
  try {
    return step();
  } catch (const storage::Damage& damage) {
    throw std::logic_error(std::string("what was written cannot be read: ") + damage.what());
  }
}

bool check_head(std::string_view bytes) {
  const Head head = Head::decode(bytes);
  const Bytes again = head.encode();
  require(without_damage([&] {
            return Head::decode(again) == head && Head::decode_version(again) == head.version;
          }),
          "a head reads back equal");
  return true;
}

template <class Row>
bool check_catalog_row(std::string_view bytes) {
  const Bytes again = encode(decode<Row>(bytes));
  require(without_damage([&] { return encode(decode<Row>(again)); }) == again,
          "a row of the catalog reads back equal");
  return true;
}

bool check_item_row(std::string_view bytes) {
  const StoredItem item = item_in(Bytes(bytes));
  const std::optional<Position> change = last_change_in(bytes);
  const Bytes again = item_row(item, change);
  require(without_damage([&] { return item_in(again) == item && last_change_in(again) == change; }),
          "an item's row reads back equal");
  return true;
}

// For a row that has only one encoding.
template <class Row>
bool check_exact_row(std::string_view bytes) {
  require(Row::decode(bytes).encode() == bytes, "only what encode() makes is accepted");
  return true;
}

bool check_token_row(std::string_view bytes) try {
  return check_exact_row<TokenRow>(bytes);
} catch (const std::out_of_range&) {
  return false;
}

bool check_vector_entry(std::string_view bytes) {
  // The entries themselves would differ if they held a NaN.
  const Bytes again = VectorEntry::decode(bytes, 2).encode();
  require(without_damage([&] { return VectorEntry::decode(again, 2).encode(); }) == again,
          "a vector's entry reads back equal");
  return true;
}

bool check_log_entry(std::string_view bytes) {
  using history_rows::LogEntry;
  const TableId table("id");
  const Bytes key = LogEntry{.change = {1}}.row(table).key;
  require(LogEntry::decode(table, {key, Bytes(bytes)}).encode() == bytes,
          "only what encode() makes is accepted");
  return true;
}

bool check_past_value_key(std::string_view bytes) {
  const auto [row_key, change] = history_rows::PastValueKey::decode(bytes);
  const storage::RowKey row{Space::Items, "id", Bytes(row_key)};
  require(history_rows::past_value(row, change).key.substr(1) == bytes.substr(1),
          "a past value's key reads back equal");
  return true;
}

bool check_outbox_entry(std::string_view bytes) try {
  using outbox_rows::Entry;
  const Bytes key = outbox_rows::entry(TableId("id"), {1}).key;
  const Entry entry = Entry::decode({key, Bytes(bytes)});
  const Bytes again = outbox_rows::encode_entry(entry.item_key, entry.key, {});
  const Entry read_back = without_damage([&] { return Entry::decode({key, again}); });
  require(read_back.item_key == entry.item_key && read_back.key == entry.key,
          "an outbox's entry reads back equal");
  return true;
} catch (const UnreadableItem&) {
  return false;
}

template <Space space>
bool check_format_1(std::string_view bytes) {
  const std::optional<Bytes> row = from_format_1(space, bytes, Instant());
  if (!row) return false;
  // An upgraded row must be one that the engine can read.
  without_damage([&] {
    if (space == Space::Heads) Head::decode(*row);
    if (space == Space::Tables) decode<Table>(*row);
    if (space == Space::Items) item_in(*row).parse();
    if (space == Space::Records) RecordHeader::decode(*row);
  });
  return true;
}

bool check_sequence_number(std::string_view text) {
  const Shard shard{.number = 3, .start = {1000}};
  const std::optional<Position> position = position_of(text, shard);
  if (!position) return false;
  require(
      *position == shard.start.previous() ||
          (*position >= shard.start && text.ends_with(sequence_number(*position, shard.number))),
      "only the shard's own numbers are accepted");
  return true;
}

bool check_kinesis_sequence_number(std::string_view text) {
  const TableId stream("id");
  if (!kinesis_rows::position_of(text, stream, 3)) return false;
  require(!kinesis_rows::position_of(text, stream, 4) &&
              !kinesis_rows::position_of(text, TableId("other"), 3),
          "a number belongs to one shard of one stream");
  return true;
}

bool check_kinesis_hash(std::string_view text) {
  constexpr std::size_t shards = 7;
  const std::optional<ShardNumber> shard = kinesis_rows::shard_for_hash(text, shards);
  if (!shard) return false;
  const auto [first, last] = kinesis_rows::hashes_of(*shard, shards);
  const auto rank = [](std::string_view digits) { return std::pair(digits.size(), digits); };
  require(rank(first) <= rank(text) && rank(text) <= rank(last), "a hash is in its shard's range");
  return true;
}

// PartiQL's NextToken, which gets the right fingerprint so that the rest is read.
bool check_next_token(std::string_view json) {
  const Bytes fingerprint = "fingerprint";
  const Bookmark bookmark = api::from_next_token(to_base64(fingerprint + Bytes(json)), fingerprint);
  const Bookmark again = without_refusal(
      [&] { return api::from_next_token(api::to_next_token(bookmark, fingerprint), fingerprint); });
  require(again.part == bookmark.part && again.last_key == bookmark.last_key,
          "a token reads back equal");
  return true;
}

// A form's name, a space, and the bytes.
bool check(std::string_view input) try {
  static const std::map<std::string_view, Target> forms{
      {"head", check_head},
      {"table", check_catalog_row<Table>},
      {"name", check_catalog_row<Name>},
      {"stream", check_catalog_row<Stream>},
      {"shard", check_catalog_row<Shard>},
      {"snapshot", check_catalog_row<SavedAccount>},
      {"transfer", check_catalog_row<TransferRow>},
      {"item", check_item_row},
      {"token", check_token_row},
      {"vector", check_vector_entry},
      {"vector-change", check_exact_row<VectorChange>},
      {"log", check_log_entry},
      {"past-key", check_past_value_key},
      {"outbox", check_outbox_entry},
      {"kinesis-record", check_exact_row<kinesis_rows::Record>},
      {"old-head", check_format_1<Space::Heads>},
      {"old-table", check_format_1<Space::Tables>},
      {"old-item", check_format_1<Space::Items>},
      {"old-record", check_format_1<Space::Records>},
      {"sequence", check_sequence_number},
      {"kinesis-sequence", check_kinesis_sequence_number},
      {"kinesis-hash", check_kinesis_hash},
      {"next-token", check_next_token},
  };
  const auto [name, bytes] = split_at(' ', input);
  return forms.contains(name) && forms.at(name)(bytes);
} catch (const storage::Damage&) {
  return false;
}

const Registration registration("stored", check);

}  // namespace
}  // namespace freshet::fuzz
