#include "api/protocol/faults.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/routes.hpp"
#include "model/arn.hpp"
#include "server/controls/controls.hpp"

namespace freshet::server {
namespace {

using api::Fault;
using api::Fields;
using Operations = std::vector<std::string_view>;

std::vector<api::Route> all_routes() {
  std::vector<api::Route> all;
  for (const auto routes : api::dynamodb_routes())
    all.insert(all.end(), routes.begin(), routes.end());
  std::ranges::copy(api::stream_routes(), std::back_inserter(all));
  // A fault for GetRecords is for that of either service.
  for (api::Route route : api::kinesis_routes()) {
    route.name = api::without_service(route.name);
    if (std::ranges::count(all, route.name, &api::Route::name) == 0) all.push_back(route);
  }
  return all;
}

// Empty if the fault is for every operation.
Operations read_operation(const Fields& in) {
  const std::optional<std::string_view> name = in.optional_string("Operation");
  if (!name) return {};
  for (const api::Route& route : all_routes()) {
    if (route.name == *name) return {route.name};
  }
  in.violate("Operation", "Member must name an operation, such as PutItem");
  return {};
}

std::string read_faulty_table(const Fields& in) {
  const std::optional<std::string_view> text = in.optional_string("TableName");
  std::string name = api::table_name_in(text.value_or(""));
  if (text && !is_plain_name(name)) in.violate("TableName", "Member must be a table's name or ARN");
  return name;
}

std::optional<ErrorCode> read_error(const Fields& in) {
  const std::optional<std::string_view> name = in.optional_string("Error");
  const std::optional<ErrorCode> code = error_code_named(name.value_or(""));
  if (name && !code) {
    in.violate("Error", "Member must name one of AWS's errors, such as ThrottlingException");
  }
  return code;
}

std::vector<CancellationReason> read_reasons(const Fields& in) {
  std::vector<CancellationReason> reasons;
  const auto codes = in.optional_strings("CancellationReasons", {.min = 1, .max = 100});
  in.check();
  for (const std::string_view code : codes.value_or(std::vector<std::string_view>())) {
    std::optional<CancellationReason> reason = CancellationReason::named(code);
    if (!reason) {
      throw validation_error(fmt::format(
          "'{:.255}' is not one of AWS's cancellation reasons, such as None or TransactionConflict",
          code));
    }
    reasons.push_back(*std::move(reason));
  }
  return reasons;
}

Operations item_writes() {
  return {"PutItem",
          "UpdateItem",
          "DeleteItem",
          "BatchWriteItem",
          "TransactWriteItems",
          "ExecuteStatement",
          "BatchExecuteStatement",
          "ExecuteTransaction"};
}

Operations writing_operations() {
  Operations writes = item_writes();
  for (const api::Route& route : all_routes()) {
    if (route.work == api::Work::Change || route.work == api::Work::Copy)
      writes.push_back(route.name);
  }
  return writes;
}

// Keeps the fault to the operations that can have this effect, or refuses it if it names another.
void confine(Fault& fault, const Operations& possible, std::string_view effect) {
  if (fault.operations.empty()) fault.operations = possible;
  std::erase_if(fault.operations,
                [&](std::string_view name) { return std::ranges::count(possible, name) == 0; });
  if (!fault.operations.empty()) return;
  throw validation_error(fmt::format("{} applies only to {}", effect, fmt::join(possible, ", ")));
}

void confine_unprocessed(Fault& fault) {
  if (fault.error || fault.disconnects || fault.after_commit) {
    throw validation_error(
        "Unprocessed entries come in a successful answer, so they cannot be combined with Error, "
        "Disconnect or AfterCommit");
  }
  confine(fault, {"BatchGetItem", "BatchWriteItem", "PutRecords"}, "Unprocessed");
}

void confine_reasons(Fault& fault) {
  if (fault.error != ErrorCode::TransactionCanceled) {
    throw validation_error("CancellationReasons needs the Error TransactionCanceledException");
  }
  const auto count = [&](std::string_view code) {
    return std::ranges::count(fault.reasons, code, &CancellationReason::code);
  };
  if (count("None") == std::ssize(fault.reasons)) {
    throw validation_error("A transaction is cancelled for some reason, so not all can be None");
  }
  confine(fault, {"TransactGetItems", "TransactWriteItems", "ExecuteTransaction"},
          "CancellationReasons");
  for (const std::string_view code :
       {"ConditionalCheckFailed", "ItemCollectionSizeLimitExceeded"}) {
    if (count(code) != 0) confine(fault, {"TransactWriteItems", "ExecuteTransaction"}, code);
  }
  if (count("DuplicateItem") != 0) confine(fault, {"ExecuteTransaction"}, "DuplicateItem");
}

void confine_error(Fault& fault, ErrorCode error) {
  using enum ErrorCode;
  const std::string_view name = name_of(error);
  if (error == TransactionCanceled) {
    confine(fault, {"TransactGetItems", "TransactWriteItems", "ExecuteTransaction"}, name);
  } else if (error == TransactionInProgress || error == IdempotentParameterMismatch) {
    confine(fault, {"TransactWriteItems", "ExecuteTransaction"}, name);
  } else if (error == ConditionalCheckFailed) {
    confine(fault, {"PutItem", "UpdateItem", "DeleteItem", "ExecuteStatement"}, name);
  } else if (error == ReplicatedWriteConflict) {
    confine(fault, item_writes(), name);
  } else if (error == ExpiredIterator || error == TrimmedDataAccess) {
    confine(fault, {"GetRecords", "GetShardIterator"}, name);
  }
}

void confine_after_commit(Fault& fault) {
  if (!fault.error && !fault.disconnects && fault.delay == Duration(0)) {
    throw validation_error("AfterCommit needs Error, Disconnect or DelayMs");
  }
  if (fault.error && fault.error != ErrorCode::InternalServerError &&
      fault.error != ErrorCode::ServiceUnavailable) {
    throw validation_error(fmt::format(
        "On AWS, {} means that nothing was written. With AfterCommit, the Error must be {} or {}",
        name_of(*fault.error), name_of(ErrorCode::InternalServerError),
        name_of(ErrorCode::ServiceUnavailable)));
  }
  confine(fault, writing_operations(), "AfterCommit");
}

void read_misdelivery(const Fields& in, Fault& fault) {
  const bool repeats = in.optional_boolean("Repeat").value_or(false);
  const bool reorders = in.optional_boolean("Reorder").value_or(false);
  if (repeats && reorders) throw validation_error("Give Repeat and Reorder in two faults");
  if (!repeats && !reorders) return;
  fault.misdelivery = repeats ? engine::Misdelivery::Repeated : engine::Misdelivery::Late;
  confine(fault, item_writes(), repeats ? "Repeat" : "Reorder");
}

// Nullopt if nothing is to go wrong with a call itself.
std::optional<Fault> read_call_fault(const Fields& in, Fault fault) {
  const auto delay = in.optional_integer("DelayMs", {.min = 0, .max = 60'000});
  fault.delay = std::chrono::milliseconds(delay.value_or(0));
  fault.error = read_error(in);
  fault.disconnects = in.optional_boolean("Disconnect").value_or(false);
  fault.after_commit = in.optional_boolean("AfterCommit").value_or(false);
  fault.unprocessed = in.optional_integer("Unprocessed", {.min = 1, .max = 100}).value_or(0);
  fault.reasons = read_reasons(in);

  if (fault.error && fault.disconnects) {
    throw validation_error("A closed connection carries no Error; give one of the two");
  }
  read_misdelivery(in, fault);
  if (fault.unprocessed != 0) confine_unprocessed(fault);
  if (!fault.reasons.empty()) confine_reasons(fault);
  // An Operation alone may have any Error, since users' tests have long been able to rely on that.
  const bool names_only_operation = !fault.operations.empty() && fault.table.empty();
  if (fault.error && !names_only_operation) confine_error(fault, *fault.error);
  if (fault.after_commit) confine_after_commit(fault);
  const bool has_effect = delay || fault.error || fault.disconnects || fault.unprocessed != 0 ||
                          fault.misdelivery != engine::Misdelivery::None;
  return has_effect ? std::optional(fault) : std::nullopt;
}

}  // namespace

api::Body set_faults(const Fields& in, const api::Call& call) {
  allow_only(in,
             {"Operation", "TableName", "Count", "Error", "DelayMs", "Disconnect", "AfterCommit",
              "Unprocessed", "CancellationReasons", "EmptyPages", "Repeat", "Reorder"});
  const std::string& account = call.caller().account;
  if (in.json().empty()) {
    call.faults().clear(account);
    return {};
  }

  Fault matching{.operations = read_operation(in), .table = read_faulty_table(in)};
  const std::int64_t calls = in.optional_integer("Count", {.min = 1}).value_or(1);
  const std::int64_t empty_pages = in.optional_integer("EmptyPages", {.min = 0}).value_or(0);
  const std::optional<Fault> fault = read_call_fault(in, matching);
  if (empty_pages > 0) confine(matching, {"GetRecords"}, "EmptyPages");
  if (!fault && empty_pages == 0) {
    throw validation_error(
        "A fault needs Error, DelayMs or EmptyPages, or else Disconnect, Unprocessed, Repeat or "
        "Reorder; {} clears all faults");
  }

  if (fault) call.faults().add(account, *fault, calls);
  matching.empties_page = true;
  if (empty_pages > 0) call.faults().add(account, matching, empty_pages);
  return {};
}

}  // namespace freshet::server
