#include "api/partiql/batch_response.hpp"

#include "api/items/writing.hpp"
#include "api/protocol/error_json.hpp"
#include "base/log.hpp"

namespace freshet::api {
namespace {

// BatchStatementErrorCodeEnum has its own names for the errors.
std::string_view statement_code(ErrorCode code) {
  if (code == ErrorCode::Validation) return "ValidationError";
  if (code == ErrorCode::Throttling) return "ThrottlingError";
  const std::string_view name = name_of(code);
  return name.substr(0, name.rfind("Exception"));
}

void write_statement_error(JsonWriter& out, const ApiError& error) {
  out.object("Error", [&] {
    out.string("Code", statement_code(error.code()));
    out.string("Message", error.message());
    write_error_details(out, error);
  });
}

void write_failure(JsonWriter& out, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const ApiError& error) {
    write_statement_error(out, error);
  } catch (const std::exception& error) {
    // Failing the whole request would invite a retry of the statements that succeeded.
    log::error(std::string("a statement of a batch failed: ") + error.what());
    write_statement_error(out, {ErrorCode::InternalServerError, "Internal server error"});
  }
}

void take_result(engine::BatchEntry& entry, engine::FinishedWrite& finished) {
  entry.failure = finished.failure;
  if (entry.failure) return;
  engine::WriteOutcome& outcome = finished.result.outcomes[0];
  entry.item = returned_item(entry.write->returning, finished.request.writes[0], outcome);
  entry.consumed = std::move(outcome.consumed);
}

}  // namespace

Body batch_response(std::vector<engine::BatchEntry> entries,
                    std::span<engine::FinishedWrite> finished, Reports reports) {
  auto next_write = finished.begin();
  for (engine::BatchEntry& entry : entries) {
    if (entry.write) take_result(entry, *next_write++);
    if (entry.consumed) reports.charge(entry.table, *entry.consumed);
  }
  return body_of([&](JsonWriter& out) {
    out.array("Responses", [&] {
      for (const engine::BatchEntry& entry : entries) {
        out.object([&] {
          if (entry.failure) write_failure(out, entry.failure);
          if (!entry.table.text().empty()) out.string("TableName", entry.table.text());
          if (entry.item) out.raw("Item", entry.item->json());
        });
      }
    });
    reports.write_capacity(out, Reports::Layout::Batch);
  });
}

}  // namespace freshet::api
