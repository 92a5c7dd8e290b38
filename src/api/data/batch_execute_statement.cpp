#include <algorithm>
#include <atomic>

#include "api/data/operations.hpp"
#include "api/data/reports.hpp"
#include "api/data/statement.hpp"
#include "base/log.hpp"
#include "model/cancellation.hpp"

namespace freshet::api {
namespace {

constexpr Bounds batch_length{.min = 1, .max = 25};

// One statement's passage through the batch. Each succeeds or fails by itself.
struct Entry {
  // What it has been turned into so far; nothing once it has been refused.
  std::variant<std::monostate, partiql::Statement, StatementRead, StatementWrite> work;
  // Empty unless the statement could be parsed.
  TableName table;
  std::optional<StoredItem> item;
  std::optional<engine::Consumption> consumed;
  std::exception_ptr failure;

  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const ApiError&) {
      failure = std::current_exception();
      work = std::monostate{};
    }
  }

  // Null unless it is compiled.
  const Item* key() const {
    if (const auto* read = std::get_if<StatementRead>(&work)) return &read->read.key;
    if (const auto* write = std::get_if<StatementWrite>(&work)) return &write->key;
    return nullptr;
  }
};

// BatchStatementErrorCodeEnum has its own names for the errors.
std::string_view statement_code(ErrorCode code) {
  if (code == ErrorCode::Validation) return "ValidationError";
  if (code == ErrorCode::Throttling) return "ThrottlingError";
  const std::string_view name = name_of(code);
  return name.substr(0, name.rfind("Exception"));
}

ApiError as_api_error(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const ApiError& error) {
    return error;
  } catch (const std::exception& error) {
    // Failing the whole request would invite a retry of the statements that succeeded.
    log::error(std::string("a statement of a batch failed: ") + error.what());
    return {ErrorCode::InternalServerError, "Internal server error"};
  }
}

void write_failure(JsonWriter& out, const std::exception_ptr& failure) {
  const ApiError error = as_api_error(failure);
  out.object("Error", [&] {
    out.string("Code", statement_code(error.code()));
    out.string("Message", error.message());
    if (!error.extra_members().empty()) out.raw(error.extra_members());
  });
}

// The entries of one request, shared with the callbacks of its writes.
class Batch {
 public:
  Batch(std::vector<Entry> entries, Reports reports, const Reply& reply)
      : entries_(std::move(entries)), reports_(std::move(reports)), reply_(reply) {}

  std::vector<Entry>& entries() { return entries_; }

  // Call once for each entry, from any thread. The last call answers.
  void finish_one() {
    if (++finished_ < entries_.size()) return;
    reply_.send([&](JsonWriter& out) {
      out.array("Responses", [&] {
        for (const Entry& entry : entries_) write_response(out, entry);
      });
      reports_.write_capacity(out, Reports::Layout::Batch);
    });
  }

 private:
  void write_response(JsonWriter& out, const Entry& entry) {
    if (entry.consumed) reports_.charge(entry.table, *entry.consumed);
    out.object([&] {
      if (entry.failure) write_failure(out, entry.failure);
      if (!entry.table.text().empty()) out.string("TableName", entry.table.text());
      if (entry.item) out.raw("Item", entry.item->json());
    });
  }

  std::vector<Entry> entries_;
  Reports reports_;
  Reply reply_;
  std::atomic<std::size_t> finished_ = 0;
};

std::vector<Entry> parse_all(std::span<const StatementText> texts) {
  std::vector<Entry> entries(texts.size());
  bool reads = false;
  bool writes = false;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    entries[i].attempt([&] {
      const auto& statement = entries[i].work.emplace<partiql::Statement>(texts[i].parse());
      entries[i].table = table_of(statement);
      (is_read(statement) ? reads : writes) = true;
    });
  }
  if (reads && writes) {
    throw validation_error("Read and write requests together in the same batch is not supported.");
  }
  return entries;
}

void compile(Entry& entry, const StatementText& text, const Call& call) {
  auto* statement = std::get_if<partiql::Statement>(&entry.work);
  if (!statement) return;
  entry.attempt([&] {
    if (is_read(*statement)) {
      entry.work = compile_read(std::move(*statement), text, call, "BatchExecuteStatement");
    } else {
      entry.work = compile_lone_write(std::move(*statement), text, call);
    }
  });
}

void refuse_duplicates(std::span<const Entry> entries) {
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    const auto is_same = [&](const Entry& other) {
      return other.key() && other.table == entry->table && *other.key() == *entry->key();
    };
    if (entry->key() && !entry->key()->empty() && std::any_of(entries.begin(), entry, is_same)) {
      throw repeated_item(false);
    }
  }
}

void run_read(Entry& entry, const Call& call) {
  const auto* read = std::get_if<StatementRead>(&entry.work);
  if (!read) return;
  entry.attempt([&] {
    auto outcomes =
        call.engine().reader().get({call.caller(), engine::GetRequest::Kind::Single, {read->read}});
    entry.item = read->select_from(std::move(outcomes[0].item));
    entry.consumed = {.table = outcomes[0].consumed, .indexes = {}};
  });
}

// The writes are all queued before any is awaited, so that they can share a commit.
void queue_write(const std::shared_ptr<Batch>& batch, Entry& entry, const Call& call) {
  auto& compiled = std::get<StatementWrite>(entry.work);
  call.engine().submit(single_write(call.caller(), std::move(compiled.write)),
                       [batch, &entry, wanted = compiled.returning](
                           const engine::WriteRequest& request,
                           std::variant<engine::WriteResult, std::exception_ptr> ending) {
                         if (auto* result = std::get_if<engine::WriteResult>(&ending)) {
                           entry.item =
                               returned_item(wanted, request.writes[0], result->outcomes[0]);
                           entry.consumed = std::move(result->outcomes[0].consumed);
                         } else {
                           entry.failure = std::get<std::exception_ptr>(ending);
                         }
                         batch->finish_one();
                       });
}

}  // namespace

void batch_execute_statement(const Fields& in, const Call& call, const Reply& reply) {
  Reports reports = Reports::of_capacity(in);
  const auto elements = in.objects("Statements", batch_length, "BatchStatementRequest");
  const std::vector<StatementText> texts(elements.begin(), elements.end());
  in.check();

  std::vector<Entry> entries = parse_all(texts);
  for (std::size_t i = 0; i < entries.size(); ++i) compile(entries[i], texts[i], call);
  refuse_duplicates(entries);
  for (Entry& entry : entries) run_read(entry, call);

  const auto batch = std::make_shared<Batch>(std::move(entries), std::move(reports), reply);
  for (Entry& entry : batch->entries()) {
    if (std::holds_alternative<StatementWrite>(entry.work)) {
      queue_write(batch, entry, call);
    } else {
      batch->finish_one();
    }
  }
}

}  // namespace freshet::api
