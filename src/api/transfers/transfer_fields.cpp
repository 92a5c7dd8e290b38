#include "api/transfers/transfer_fields.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "api/items/fingerprint.hpp"
#include "api/transfers/transfer_json.hpp"
#include "base/ascii.hpp"
#include "model/wording/requests.hpp"
#include "model/wording/transfers.hpp"

namespace freshet::api {
namespace {

using engine::TransferKind;

// Each step of a transfer stores these again.
constexpr std::size_t max_echoed_bytes = std::size_t{256} << 10;

constexpr auto arn_subjects = enum_names<TransferKind>({
    {TransferKind::Backup, "Backup"},
    {TransferKind::Export, "Export"},
    {TransferKind::Import, "Import"},
    {TransferKind::BulkPut, "Bulk Operation"},
});
constexpr auto s3_algorithms = enum_names<bool>({{false, "AES256"}, {true, "KMS"}});

void check_reach(const Namespace& owner, std::string_view arn, const Namespace& caller,
                 Regions regions) {
  if (owner.account != caller.account) throw wording::other_account(caller.account, arn);
  if (owner.region == caller.region) return;
  if (regions == Regions::Own || !is_plain_name(owner.region)) throw wording::other_region(arn);
}

bool is_bucket_name(std::string_view name) {
  return name.size() >= 2 && has_plain_characters(name) && is_alphanumeric(name.front()) &&
         is_alphanumeric(name.back());
}

}  // namespace

engine::TransferArn transfer_arn(const Fields& in, std::string_view member, TransferKind kind,
                                 const Namespace& caller, Regions regions) {
  const std::string_view text = in.string(member, {.min = 37, .max = 1024});
  in.check();
  const auto arn = engine::TransferArn::parse(text, kind);
  if (!arn) throw wording::bad_transfer_arn(arn_subjects.name_of(kind));
  check_reach(arn->table.owner, text, caller, regions);
  return *arn;
}

TableArn table_arn(const Fields& in, std::string_view member, const Namespace& caller,
                   Regions regions) {
  const std::string_view text = in.string(member, {.min = 1, .max = 1024});
  in.check();
  const std::optional<TableArn> arn = TableArn::parse(text);
  if (!arn || !is_plain_name(arn->table.text())) throw wording::bad_table_arn(text);
  check_reach(arn->owner, text, caller, regions);
  return *arn;
}

std::optional<Instant> optional_time(const Fields& in, std::string_view member) {
  // A time beyond the year 9999 is outside every window, and might not fit an Instant.
  constexpr double last_second = 253'402'300'799;
  const std::optional<double> seconds = in.optional_real(member);
  if (!seconds) return std::nullopt;
  return Instant(
      std::chrono::milliseconds(std::llround(std::clamp(*seconds, 0.0, last_second) * 1000)));
}

engine::S3Place read_s3_place(const Fields& in, std::string_view prefix_member) {
  engine::S3Place place;
  place.bucket = in.string("S3Bucket", {.max = 255});
  place.prefix = in.optional_string(prefix_member, {.max = 1024});
  place.owner = in.optional_string("S3BucketOwner");
  if (in.has("S3Bucket") && !is_bucket_name(place.bucket)) {
    in.violate("S3Bucket", wording::must_match(R"(^[a-z0-9A-Z]+[\.\-\w]*[a-z0-9A-Z]+$)"));
  }
  if (place.owner && (place.owner->size() != 12 || !std::ranges::all_of(*place.owner, is_digit))) {
    in.violate("S3BucketOwner", wording::must_match("[0-9]{12}"));
  }
  return place;
}

S3Encryption read_s3_encryption(const Fields& in) {
  const bool uses_kms = in.optional_choice("S3SseAlgorithm", s3_algorithms).value_or(false);
  const auto kms_key = in.optional_string("S3SseKmsKeyId", {.min = 1, .max = 2048});
  if (kms_key && !uses_kms) throw wording::needless_kms_key();
  return {std::string(s3_algorithms.name_of(uses_kms)), std::optional<std::string>(kms_key)};
}

void refuse_ion(std::optional<DataFormat> format) {
  if (format != DataFormat::Ion) return;
  throw validation_error("Freshet does not read or write the ION format; use DYNAMODB_JSON");
}

engine::ClientRequest read_client_request(const Fields& in,
                                          std::initializer_list<std::string_view> echoed) {
  engine::ClientRequest request{.fingerprint = to_hex(fingerprint_of(in))};
  request.token = in.optional_string("ClientToken", {.min = 1, .max = 1024}).value_or("");
  if (request.token.find('$') != std::string::npos) {
    in.violate("ClientToken", wording::must_match(R"(^[^\$]+$)"));
  }
  request.echo = json_object([&](JsonWriter& out) {
    for (const std::string_view name : echoed) {
      if (const auto value = in.json().find(name)) out.key(name).copy(*value);
    }
  });
  if (request.echo.size() > max_echoed_bytes) {
    throw validation_error(fmt::format("The request exceeds Freshet's limit of {} KB for a job",
                                       max_echoed_bytes >> 10));
  }
  return request;
}

engine::TransferQuery read_transfer_query(const Fields& in, const Namespace& caller,
                                          TransferKind kind, std::size_t limit) {
  engine::TransferQuery query{.owner = caller, .kind = kind, .newest_first = true, .limit = limit};
  if (const auto token = in.optional_string("NextToken")) {
    query.after = id_in_next_token(*token);
    if (!query.after) throw wording::bad_next_token();
  }
  return query;
}

}  // namespace freshet::api
