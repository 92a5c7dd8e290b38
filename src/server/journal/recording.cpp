#include "server/journal/recording.hpp"

#include <utility>

#include <fmt/format.h>

#include "http/handler.hpp"
#include "model/cancellation.hpp"
#include "server/journal/explanations.hpp"

namespace freshet::server {
namespace {

constexpr std::string_view token_member = "ClientRequestToken";
// A message can quote much of a request.
constexpr std::size_t max_text_bytes = std::size_t{8} << 10;

// Most bodies can be kept as they came. One that is compressed, or has a token, is written afresh.
void keep_request(JournalEntry& entry, const http::Request& request, JsonView body) {
  std::string_view text = request.body();
  std::string rewritten;
  if (http::find_header(request, "Content-Encoding") || body.find(token_member)) {
    text = rewritten = json_object([&](JsonWriter& out) {
      for (const JsonView member : body) {
        if (member.key() != token_member) out.key(member.key()).copy(member);
      }
    });
  }
  entry.request_bytes = text.size();
  entry.request = text.substr(0, JournalEntry::max_request_bytes);
}

void cut_short(std::string& text) {
  if (text.size() > max_text_bytes) text = text.substr(0, max_text_bytes) + "…";
}

}  // namespace

Recording::Recording(Namespace caller, std::string_view operation, const http::Request& request,
                     JsonView body)
    : caller_(std::move(caller)),
      entry_{.operation = operation,
             .region = caller_.region,
             .scope = api::CallScope::of(operation, body)} {
  keep_request(entry_, request, body);
}

void Recording::note_writes(std::span<const engine::FinishedWrite> finished) {
  for (const engine::FinishedWrite& one : finished) {
    if (one.failure) note_failed_write(one);
    std::size_t unprocessed = 0;
    for (std::size_t i = 0; i < one.result.outcomes.size(); ++i) {
      if (one.result.outcomes[i].is_unprocessed) {
        ++unprocessed;
      } else {
        note_write(one.request.writes[i], one.result.outcomes[i], one.result.replayed);
      }
    }
    if (unprocessed != 0) {
      entry_.explanation = fmt::format("{} of {} writes were left unprocessed", unprocessed,
                                       one.request.writes.size());
    }
    if (one.result.replayed) entry_.explanation = "Its token had been used, so it wrote nothing";
  }
}

void Recording::note_write(const engine::ItemWrite& write, const engine::WriteOutcome& outcome,
                           bool is_replay) {
  engine::Touch touch{.table = write.table,
                      .spec = outcome.table,
                      .partition = *outcome.key.find(outcome.table->key.attributes.front().name)};
  (is_replay ? touch.read_units : touch.write_units) = outcome.consumed.total();
  if (outcome.after && outcome.after->size_bytes() >= engine::Touch::large_item_bytes) {
    touch.large_item.emplace(engine::Touch::LargeItem{outcome.key, outcome.after->size_bytes()});
  }
  touches_.push_back(std::move(touch));
  if (!outcome.sequence_number.empty()) entry_.sequence_numbers.push_back(outcome.sequence_number);
}

// A failed condition is charged, unlike any other refusal.
void Recording::note_failed_write(const engine::FinishedWrite& finished) try {
  std::rethrow_exception(finished.failure);
} catch (const ConditionFailed& failed) {
  const TableName& table = finished.request.writes.front().table;
  touches_.push_back({.table = table, .write_units = failed.consumed()});
} catch (const std::exception&) {
  return;
}

void Recording::note_failure(const std::exception_ptr& thrown) try {
  std::rethrow_exception(thrown);
} catch (const ApiError& error) {
  entry_.outcome = name_of(error.code());
  entry_.message = error.message();
  entry_.explanation = explanation_of(error, entry_.scope);
} catch (...) {
  // The cause may describe the database, or another account's table.
  entry_.outcome = name_of(ErrorCode::InternalServerError);
  entry_.explanation = "The server failed; its log says why, under this request's id";
}

bool Recording::misses_a_table() const {
  if (entry_.operation.starts_with(api::kinesis_mark)) return false;
  return entry_.outcome == name_of(ErrorCode::ResourceNotFound) ||
         entry_.outcome == name_of(ErrorCode::TableNotFound);
}

void Recording::explain_missing_tables(engine::Catalog catalog) {
  std::string text = server::explain_missing_tables(catalog, caller_, entry_.scope);
  if (!text.empty()) entry_.explanation = std::move(text);
}

void Recording::blame(const api::Fault& fault) {
  constexpr std::string_view injected = "A fault from /_freshet/faults";
  const std::string_view when = fault.after_commit ? ", after the write had committed" : "";
  if (entry_.outcome == "Disconnected") {
    entry_.explanation = fmt::format("{} closed the connection{}", injected, when);
  } else if (fault.error && entry_.outcome == name_of(*fault.error)) {
    entry_.explanation = fmt::format("{} injected {}{}", injected, entry_.outcome, when);
  } else if (fault.unprocessed != 0 &&
             (!entry_.has_failed() ||
              entry_.outcome == name_of(ErrorCode::ProvisionedThroughputExceeded))) {
    entry_.explanation =
        fmt::format("{} left up to {} entries unprocessed", injected, fault.unprocessed);
  }
}

void Recording::finish(Journal& journal, const http::Response& response,
                       const api::Fault* fault) && {
  entry_.request_id = http::header(response, "x-amzn-RequestId");
  entry_.time = wall_clock_now();
  entry_.duration = std::chrono::steady_clock::now() - began_;
  if (response.result_int() == http::no_response_status) entry_.outcome = "Disconnected";
  if (fault != nullptr) blame(*fault);
  cut_short(entry_.message);
  cut_short(entry_.explanation);
  for (const engine::Touch& touch : touches_) {
    entry_.read_units += touch.read_units;
    entry_.write_units += touch.write_units;
    entry_.items_read += touch.items_read;
    entry_.items_returned += touch.items_returned;
  }
  journal.add(caller_.account, std::move(entry_), touches_);
}

}  // namespace freshet::server
