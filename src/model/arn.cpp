#include "model/arn.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.hpp"

namespace freshet {
namespace {

// Removes and returns the text before the next ':', or nothing if there is none.
std::string_view take_field(std::string_view& text) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return {};
  const std::string_view field = text.substr(0, colon);
  text.remove_prefix(colon + 1);
  return field;
}

// The owner and the name in an ARN such as arn:aws:SERVICE:REGION:ACCOUNT:TYPE/NAME.
std::optional<std::pair<Namespace, std::string>> parse_arn(std::string_view text,
                                                           std::string_view service,
                                                           std::string_view type_and_slash) {
  if (take_field(text) != "arn" || !take_field(text).starts_with("aws") ||
      take_field(text) != service) {
    return std::nullopt;
  }
  const std::string_view region = take_field(text);
  const std::string_view account = take_field(text);
  if (region.empty() || account.empty() || !text.starts_with(type_and_slash)) return std::nullopt;
  text.remove_prefix(type_and_slash.size());
  if (text.empty() || text.find('/') != std::string_view::npos) return std::nullopt;
  return std::pair(Namespace{std::string(account), std::string(region)}, std::string(text));
}

}  // namespace

bool has_plain_characters(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_alphanumeric(c) || c == '_' || c == '.' || c == '-';
  });
}

bool is_plain_name(std::string_view text) {
  return text.size() >= min_name_length && text.size() <= max_name_length &&
         has_plain_characters(text);
}

std::optional<KinesisArn> KinesisArn::parse(std::string_view text) {
  const auto parts = parse_arn(text, "kinesis", "stream/");
  if (!parts || !has_plain_characters(parts->second)) return std::nullopt;
  return KinesisArn{parts->first, parts->second};
}

std::string KinesisArn::text() const {
  return fmt::format("arn:aws:kinesis:{}:{}:stream/{}", owner.region, owner.account, name);
}

std::optional<TableArn> TableArn::parse(std::string_view text) {
  const auto parts = parse_arn(text, "dynamodb", "table/");
  if (!parts) return std::nullopt;
  return TableArn{parts->first, TableName(parts->second)};
}

std::string TableArn::text() const {
  return fmt::format("arn:aws:dynamodb:{}:{}:table/{}", owner.region, owner.account, table.text());
}

std::optional<StreamArn> StreamArn::parse(std::string_view text) {
  constexpr std::string_view separator = "/stream/";
  const std::size_t at = text.rfind(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const auto table = TableArn::parse(text.substr(0, at));
  const std::string_view label = text.substr(at + separator.size());
  if (!table || label.empty()) return std::nullopt;
  return StreamArn{table->owner, table->table, StreamLabel(std::string(label))};
}

std::string StreamArn::text() const {
  return fmt::format("{}/stream/{}", TableArn{owner, table}.text(), label.text());
}

}  // namespace freshet
