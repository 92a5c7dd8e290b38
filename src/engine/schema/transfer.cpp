#include "engine/schema/transfer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.hpp"

namespace freshet::engine {

bool TransferArn::is_id(std::string_view text) {
  constexpr std::size_t time_digits = 14;
  constexpr std::size_t hex_digits = 8;
  return text.size() == time_digits + 1 + hex_digits &&
         text.find_first_not_of("0123456789") == time_digits && text[time_digits] == '-' &&
         std::ranges::all_of(text.substr(time_digits + 1), is_alphanumeric);
}

std::optional<TransferArn> TransferArn::parse(std::string_view text, TransferKind kind) {
  const bool has_table = kind != TransferKind::BulkPut;
  const std::string mark =
      fmt::format("{}{}/", has_table ? '/' : ':', transfer_kinds.name_of(kind));
  const std::size_t at = text.rfind(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view id = text.substr(at + mark.size());
  const std::optional<TableArn> table =
      TableArn::parse(std::string(text.substr(0, at)) + (has_table ? "" : ":table/any"));
  if (!table || !is_plain_name(table->table.text()) || !is_id(id)) return std::nullopt;
  return TransferArn{*table, kind, std::string(id)};
}

std::string TransferArn::text() const {
  const std::string_view name = transfer_kinds.name_of(kind);
  if (kind != TransferKind::BulkPut) return fmt::format("{}/{}/{}", table.text(), name, id);
  return fmt::format("arn:aws:dynamodb:{}:{}:{}/{}", table.owner.region, table.owner.account, name,
                     id);
}

std::string key_under(const S3Place& place, std::string_view path) {
  const std::string prefix = place.prefix.value_or("");
  const bool needs_slash = !prefix.empty() && !prefix.ends_with('/');
  return fmt::format("{}{}AWSDynamoDB/{}", prefix, needs_slash ? "/" : "", path);
}

std::string summary_key_of(const Transfer& exported) {
  return key_under(std::get<Export>(exported.work).destination,
                   exported.arn.id + "/manifest-summary.json");
}

}  // namespace freshet::engine
