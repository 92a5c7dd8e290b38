#include "engine/read/reader.hpp"

#include <set>

#include "engine/format/item_keys.hpp"
#include "engine/format/item_row.hpp"
#include "engine/read/page_reading.hpp"
#include "engine/read/table_reads.hpp"
#include "expression/evaluate.hpp"
#include "model/attribute_sieve.hpp"
#include "model/cancellation.hpp"

namespace freshet::engine {
namespace {

using Kind = GetRequest::Kind;

constexpr std::size_t max_batch_bytes = std::size_t{16} << 20;

std::vector<storage::RowKey> rows_of(const GetRequest& request, TableReads& reads) {
  std::vector<storage::RowKey> rows;
  rows.reserve(request.reads.size() + 1);
  const bool transaction = request.kind == Kind::Transaction;
  for_each_part<SchemaMismatch>(request.reads.size(), transaction, [&](std::size_t i) {
    const ItemRead& read = request.reads[i];
    const TablePtr table = reads.table(read.table, read.table_id);
    rows.push_back(
        {storage::Space::Items, table->id.text(), row_key_of_key(table->spec.key, read.key)});
    if (!read.projection) return;
    for (const auto& path : read.projection->paths) check_not_within_key(table->spec, path);
  });
  if (rows.size() > 1 && std::set(rows.begin(), rows.end()).size() != rows.size()) {
    throw repeated_item(transaction);
  }
  return rows;
}

StoredItem projected(const expression::Projection& projection, const StoredItem& item) {
  const AttributeSieve sieve(attributes_of(projection));
  return StoredItem(expression::project(projection, sieve.sift(item)));
}

std::vector<ReadOutcome> outcomes_of(const GetRequest& request,
                                     std::vector<std::optional<Bytes>> rows) {
  const bool transaction = request.kind == Kind::Transaction;
  std::vector<ReadOutcome> outcomes;
  outcomes.reserve(rows.size());
  std::size_t total_bytes = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const ItemRead& read = request.reads[i];
    std::optional<StoredItem> item;
    if (rows[i]) item = item_in(*std::move(rows[i]));
    const std::size_t bytes = item ? item->size_bytes() : 0;
    total_bytes += bytes;
    if (transaction) check_transaction_size(total_bytes);
    if (total_bytes > max_batch_bytes) break;
    if (item && read.projection) item = projected(*read.projection, *item);
    outcomes.push_back({std::move(item), transaction ? 2 * read_units(bytes, true)
                                                     : read_units(bytes, read.consistent)});
  }
  return outcomes;
}

}  // namespace

std::vector<ReadOutcome> Reader::get(const GetRequest& request) {
  return outcomes_of(request, TableReads::run(context_, request.owner, [&](TableReads& reads) {
                       return reads.read({.keys = rows_of(request, reads)}).values;
                     }));
}

Page Reader::page(const PageRequest& request) {
  return TableReads::run(context_, request.owner,
                         [&](TableReads& reads) { return read_page(reads, request); });
}

CurrentTable Reader::current(const Namespace& owner, const TableName& name) {
  const TablePtr table = TableReads::run(context_, owner, [&](TableReads& reads) {
    TablePtr cached = reads.table(name);
    reads.read({});
    return cached;
  });
  return {table->id, {table, &table->spec}};
}

}  // namespace freshet::engine
