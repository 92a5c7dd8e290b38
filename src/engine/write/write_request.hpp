#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "engine/schema/consumption.hpp"
#include "engine/schema/kinesis_settings.hpp"
#include "engine/schema/table_spec.hpp"
#include "expression/tree.hpp"
#include "model/error.hpp"
#include "model/ids.hpp"
#include "model/stored_item.hpp"

namespace freshet::engine {

// Throws if the item is over StoredItem::max_json_bytes.
void check_written_out_size(const StoredItem& item);

struct Put {
  // Encodes the item here, off the committer's thread. Throws if it is too large or too deep.
  explicit Put(Item whole);

  Item item;
  StoredItem stored;
};

struct Update {
  Item key;
  expression::Update expression;
};

struct Delete {
  Item key;
};

struct Check {
  Item key;
};

struct ItemWrite {
  TableName table;
  std::variant<Put, Update, Delete, Check> action;
  std::optional<expression::Condition> condition;
  // Whether a failed condition's error carries the item.
  bool return_item_on_failure = false;
  // PartiQL's INSERT reports a failed condition as DuplicateItem.
  bool is_insert = false;
  // If set, the write fails unless the name still belongs to the table with this id.
  std::optional<TableId> table_id;
  // An injected fault has a batch check this write, but leave it unprocessed.
  bool is_left_out = false;
};

struct IdempotencyToken {
  std::string text;
  // A digest of the request: the token may be used again only with the same one.
  Bytes fingerprint;
};

// A request's writes commit together. Only a batch may leave some undone, and only when a table is
// throttled or a fault strikes. Its kind decides how a refusal is reported.
struct WriteRequest {
  enum class Kind { Single, Batch, Transaction };

  Namespace owner;
  Kind kind = Kind::Single;
  std::vector<ItemWrite> writes;
  std::optional<IdempotencyToken> token;
  // ExecuteTransaction says which of its statements is refused.
  bool is_of_statements = false;
  // Asks for what only the journal needs: why a condition failed, and the records' numbers.
  bool is_journaled = false;
  // What an injected fault does to its Kinesis records.
  Misdelivery misdelivery = Misdelivery::None;
};

struct WriteOutcome {
  std::shared_ptr<const TableSpec> table;
  Item key;
  std::optional<StoredItem> before;
  std::optional<StoredItem> after;
  Consumption consumed;
  // The size of the whole table with its local indexes. No item collection can be larger.
  std::int64_t table_bytes = 0;
  // That of its stream record, if it made one and the request is journaled.
  std::string sequence_number;
  // A batch has left this write undone, and the other members are empty.
  bool is_unprocessed = false;
};

struct WriteResult {
  // One for each write, in order.
  std::vector<WriteOutcome> outcomes;
  // The token had been used, so nothing was written and `consumed` counts reads.
  bool replayed = false;
};

// A request that is durable, or else has failed.
struct FinishedWrite {
  WriteRequest request;
  // Empty if there is a failure.
  WriteResult result;
  std::exception_ptr failure;
};

// Other writes wait while this runs, so it should only hand the result on. It may throw
// only std::bad_alloc.
using WriteCallback = std::function<void(FinishedWrite finished)>;

}  // namespace freshet::engine
