// The steps of imports and bulk puts.

#include <fmt/format.h>

#include "base/log.hpp"
#include "engine/catalog/named_table.hpp"
#include "engine/transfers/bulk_put_files.hpp"
#include "engine/transfers/input_reader.hpp"
#include "engine/transfers/steps.hpp"
#include "engine/txn/companions.hpp"
#include "engine/txn/lookup.hpp"
#include "engine/write/item_change.hpp"
#include "engine/write/write_plan.hpp"
#include "expression/evaluate.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::engine {
namespace {

constexpr std::int64_t max_logged_problems = 20;
// A short line may replace a large item, which then goes into history and streams.
constexpr std::size_t staged_bytes_per_step = std::size_t{24} << 20;

using OnFailedCondition = std::function<void(const InputItem&, const StoredItem* old_item)>;

struct Staged {
  std::size_t items = 0;
  Consumption consumed;
};

// Stages the items in order, until the transaction is full. One that the table cannot take is left
// with a problem.
Staged stage_items(Transaction& txn, LockedTable& locked, std::vector<InputItem>& items,
                   const OnFailedCondition& on_failed_condition) {
  const TableSpec& spec = locked.table().spec;
  std::vector<storage::RowKey> rows;
  for (InputItem& item : items) {
    if (!item.write) continue;
    try {
      Bytes key = checked_row_key(spec, item.write->put);
      rows.push_back({storage::Space::Items, locked.id().text(), std::move(key)});
    } catch (const ApiError& error) {
      item.problem = error.message();
      item.write.reset();
    }
  }
  txn.prefetch(rows);

  Staged staged;
  auto row = rows.begin();
  for (const InputItem& item : items) {
    if (staged.items != 0 && txn.is_full(staged_bytes_per_step)) break;
    ++staged.items;
    if (!item.write) continue;
    const auto& [put, condition] = *item.write;
    Image before(txn.get(*row));
    ItemChange change{std::move(*row++), {}, std::move(before), Image(put.stored, put.item)};
    if (condition && !expression::matches(*condition, change.before.item())) {
      on_failed_condition(item, change.before.stored());
      continue;
    }
    copy_key(spec.key, put.item, change.key);
    staged.consumed += stage_change(txn, locked, change);
  }
  return staged;
}

// The server's log stands in for CloudWatch's.
void count_problems(const Transfer& transfer, Input& input, const std::vector<InputItem>& items) {
  for (const InputItem& item : items) {
    if (item.write || ++input.failed_items > max_logged_problems) continue;
    log::warning(fmt::format("{}: item {} of {} is left out. {:.500}", transfer.arn.text(),
                             item.index + 1, item.object->key, item.problem));
  }
}

LockedTable& table_of_import(Transaction& txn, Step& step) {
  const Transfer& transfer = step.row.transfer;
  if (step.row.target) return step.table_to_write(txn, *step.row.target);
  if (holder_of_name(txn, transfer.arn.table)) {
    throw TransferFailed("TableAlreadyExists",
                         wording::restore_target_exists(transfer.arn.table.table.text()).message());
  }
  step.row.target = transfer.table_id;
  Table table{.id = transfer.table_id, .arn = transfer.arn.table, .is_filling = true};
  return add_named_table(txn, std::move(table), step.work<Import>().spec);
}

Ending ending_of_bulk_put(Step& step) {
  Ending ending{.time = step.now};
  if (step.row.transfer.is_cancelled) {
    ending.status = TransferStatus::Cancelled;
    ending.failure = {"RequestCancelled", "The bulk operation was cancelled"};
  } else if (!step.row.input.abandoned.empty()) {
    ending.status = TransferStatus::Failed;
    ending.failure = {"ValidationException",
                      "An object could not be read to its end. " + step.row.input.first_problem};
  } else if (step.work<BulkPut>().input.failed_items != 0) {
    ending.status = TransferStatus::CompletedWithErrors;
  }
  return ending;
}

}  // namespace

std::size_t take_import_step(Step& step, InputReader& input, std::size_t max_items) {
  std::vector<InputItem> items = input.read(step, max_items);
  step.commit({step.row.transfer.table_id}, [&](Transaction& txn) {
    Input& counts = step.work<Import>().input;
    input.put_back(step, items, stage_items(txn, table_of_import(txn, step), items, {}).items);
    count_problems(step.row.transfer, counts, items);
    if (!step.row.input.has_ended) return;
    Ending ending{.time = txn.now()};
    if (counts.failed_items != 0) {
      ending.status = TransferStatus::Failed;
      ending.failure = {"ItemValidationError", wording::some_items_failed()};
    }
    step.end(txn, std::move(ending));
  });
  step.context.items_written += items.size();
  return items.size();
}

std::size_t take_bulk_put_step(Step& step, InputReader& input, std::size_t max_items) {
  auto& work = step.work<BulkPut>();
  const Transfer& transfer = step.row.transfer;
  const s3::Bucket output = step.bucket(work.output);
  if (step.row.input.has_ended || transfer.is_cancelled) {
    stage_bulk_put_manifest(step, output, input.objects());
    step.row.outcome = ending_of_bulk_put(step);
    step.commit();
    return 0;
  }

  std::vector<InputItem> items = input.read(step, max_items);
  std::vector<TableId> tables = likely_companions_of(step.context.raw, transfer.table_id);
  tables.push_back(transfer.table_id);
  step.commit(tables, [&](Transaction& txn) {
    LockedTable& locked = step.table_to_write(txn, transfer.table_id);
    if (!txn.has_locked(written_with(locked.table()))) throw too_many_changes();
    BulkPutReports reports(step);
    const auto report = std::bind_front(&BulkPutReports::add_failed_condition, &reports);
    const Staged staged = stage_items(txn, locked, items, report);
    input.put_back(step, items, staged.items);
    work.consumed += staged.consumed;
    count_problems(transfer, work.input, items);
    for (const InputItem& item : items) {
      if (!item.write) reports.add_error(item);
    }
    reports.stage(output);
  });
  step.context.items_written += items.size();
  return items.size();
}

}  // namespace freshet::engine
