#include "model/cancellation.hpp"

#include "base/json_writer.hpp"

namespace freshet {
namespace {

std::string_view code_of(const std::optional<ApiError>& reason) {
  if (!reason) return "None";
  if (reason->code() == ErrorCode::ConditionalCheckFailed) return "ConditionalCheckFailed";
  return reason->code() == ErrorCode::DuplicateItem ? "DuplicateItem" : "ValidationError";
}

}  // namespace

ApiError transaction_cancelled(const CancellationReasons& reasons) {
  std::string codes;
  JsonWriter members;
  members.array("CancellationReasons", [&] {
    for (const std::optional<ApiError>& reason : reasons) {
      codes.append(codes.empty() ? "" : ", ").append(code_of(reason));
      members.object([&] {
        members.string("Code", code_of(reason));
        if (!reason) return;
        members.string("Message", reason->message());
        if (!reason->extra_members().empty()) members.raw(reason->extra_members());
      });
    }
  });
  return {ErrorCode::TransactionCanceled,
          "Transaction cancelled, please refer cancellation reasons for specific reasons [" +
              codes + "]",
          std::move(members).take()};
}

ApiError repeated_item(bool is_transaction) {
  return validation_error(is_transaction
                              ? "Transaction request cannot include multiple operations on one item"
                              : "Provided list of item keys contains duplicates");
}

void check_transaction_size(std::size_t bytes) {
  if (bytes > max_transaction_bytes) {
    throw validation_error("Transaction request cannot be larger than 4 MB");
  }
}

}  // namespace freshet
