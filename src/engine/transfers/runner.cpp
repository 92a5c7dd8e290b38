#include "engine/transfers/runner.hpp"

#include <fmt/format.h>

#include "base/log.hpp"
#include "engine/transfers/input_reader.hpp"
#include "engine/transfers/steps.hpp"

namespace freshet::engine {
namespace {

// A server that has taken no step for this long may have died.
constexpr Duration takeover_delay = std::chrono::seconds(2);
// Each can hold tens of megabytes.
constexpr std::size_t max_open_inputs = 4;

bool reads_input(const TransferRow& row) {
  if (row.outcome || row.transfer.ending) return false;
  const TransferKind kind = row.transfer.arn.kind;
  return kind == TransferKind::Import || kind == TransferKind::BulkPut;
}

std::optional<S3Place> output_of(const Transfer& transfer) {
  if (const auto* work = std::get_if<Export>(&transfer.work)) return work->destination;
  if (const auto* work = std::get_if<BulkPut>(&transfer.work)) return work->output;
  return std::nullopt;
}

void publish_staged_files(Step& step) {
  if (step.row.staged.empty()) return;
  const Transfer& transfer = step.row.transfer;
  const s3::Bucket bucket = step.bucket(*output_of(transfer));
  for (const StagedFile& file : std::exchange(step.row.staged, {})) {
    bucket.publish(transfer.arn.id, file.name, file.key);
  }
}

void clear_away_unpublished_files(const Step& step) try {
  const Transfer& transfer = step.row.transfer;
  if (const auto output = output_of(transfer)) step.bucket(*output).clear_away(transfer.arn.id);
} catch (const std::runtime_error& error) {
  // A bucket that cannot be opened has none.
  log::debug(error.what());
}

// A step that lost a race may have staged a file after the winner had cleared the others away.
void clear_away_if_ended(const Step& step, const storage::RowKey& address) {
  if (!output_of(step.row.transfer)) return;
  const TimedSnapshot latest = step.context.read_timed({.keys = {address}});
  const std::optional<Bytes>& stored = latest.values[0];
  if (stored && !Step(step.context, *stored, latest.now).row.transfer.ending) return;
  clear_away_unpublished_files(step);
}

// A backup or a restore has no status for failure, so it goes, with what it has made.
void fail(Step step, const Failure& failure) {
  const TransferKind kind = step.row.transfer.arn.kind;
  const bool has_failed = step.commit(tables_held_by(step.row), [&](Transaction& txn) {
    if (kind == TransferKind::Backup || kind == TransferKind::Restore) {
      step.discard(txn);
    } else {
      step.end(txn, {TransferStatus::Failed, txn.now(), failure});
    }
  });
  if (!has_failed) return;
  log::warning(fmt::format("{} failed: {}", step.row.transfer.arn.text(), failure.message));
}

}  // namespace

TransferRunner::TransferRunner(Context& context, bool defers_to_others)
    : context_(context), defers_to_others_(defers_to_others), writes_seen_(context.items_written) {}

TransferRunner::~TransferRunner() = default;

bool TransferRunner::step(const storage::RowKey& address) {
  const TimedSnapshot snapshot = context_.read_timed({.keys = {address}});
  const std::optional<Bytes>& stored = snapshot.values[0];
  std::optional<Step> step;
  if (stored) step.emplace(context_, *stored, snapshot.now);
  if (!step || must_wait(*step, address, snapshot.clock)) {
    inputs_.erase(address);
    return false;
  }

  std::optional<Failure> failure;
  try {
    advance(*step, address);
  } catch (const TransferFailed& failed) {
    failure = {failed.code, failed.what()};
  } catch (const std::system_error& error) {
    failure = {"S3AccessDenied", fmt::format("Freshet {}", error.what())};
  } catch (const storage::Damage& damage) {
    log::error(damage.what());
    failure = {"InternalServerError", "A table is damaged; the server's log says where"};
  }
  if (failure) fail(Step(context_, *stored, snapshot.now), *failure);
  if (failure || !reads_input(step->row)) inputs_.erase(address);
  clear_away_if_ended(*step, address);
  return true;
}

bool TransferRunner::must_wait(const Step& step, const storage::RowKey& address,
                               Instant real_now) const {
  const TransferRow& row = step.row;
  if (!row.due || *row.due > step.now) return true;
  if (row.transfer.ending) return false;
  const bool is_taken =
      row.runner != context_.incarnation && abs(real_now - row.stepped_at) < takeover_delay;
  if (is_taken && defers_to_others_) return true;
  return reads_input(row) && inputs_.size() == max_open_inputs && !inputs_.contains(address);
}

void TransferRunner::advance(Step& step, const storage::RowKey& address) {
  TransferRow& row = step.row;
  if (row.transfer.ending) {
    step.commit(tables_held_by(row), [&](Transaction& txn) { step.discard(txn); });
    return;
  }

  publish_staged_files(step);
  if (row.outcome) {
    clear_away_unpublished_files(step);
    step.commit(tables_held_by(row), [&](Transaction& txn) { step.end(txn, *row.outcome); });
  } else if (row.transfer.arn.kind == TransferKind::Export) {
    take_export_step(step);
  } else if (reads_input(row)) {
    std::unique_ptr<InputReader>& input = inputs_[address];
    if (!input || input->progress() != row.input) input = std::make_unique<InputReader>(step);
    const bool is_import = row.transfer.arn.kind == TransferKind::Import;
    writes_seen_ +=
        (is_import ? take_import_step : take_bulk_put_step)(step, *input, rows_for_step());
  } else {
    writes_seen_ += take_copy_step(step, rows_for_step());
  }
}

// Writers may have to wait for a step, so it is only as large as their batches while there are any.
std::size_t TransferRunner::rows_for_step() {
  const std::size_t writes = context_.items_written;
  return std::exchange(writes_seen_, writes) == writes ? 2048 : 128;
}

}  // namespace freshet::engine
