#include "api/transfers/transfer_json.hpp"

#include <fmt/format.h>

namespace freshet::api {
namespace {

// ListImports must give at least this many hexadecimal digits. An id is nearly all such digits.
constexpr std::size_t next_token_length = 112;
constexpr std::size_t id_time_length = 14;
constexpr std::size_t id_length = 23;

std::string next_token_for(std::string id) {
  id[id_time_length] = '0';
  id.resize(next_token_length, '0');
  return id;
}

}  // namespace

void write_arn_and_status(JsonWriter& out, std::string_view subject,
                          const engine::Transfer& transfer) {
  out.string(fmt::format("{}Arn", subject), transfer.arn.text());
  out.string(fmt::format("{}Status", subject),
             engine::transfer_statuses.name_of(transfer.status()));
}

void write_times(JsonWriter& out, const engine::Transfer& transfer) {
  out.timestamp("StartTime", transfer.started_at);
  if (transfer.ending) out.timestamp("EndTime", transfer.ending->time);
}

void write_token_and_failure(JsonWriter& out, const engine::Transfer& transfer) {
  if (!transfer.request.token.empty()) out.string("ClientToken", transfer.request.token);
  if (!transfer.ending || !transfer.ending->failure) return;
  out.string("FailureCode", transfer.ending->failure->code);
  out.string("FailureMessage", transfer.ending->failure->message);
}

void write_echoed(JsonWriter& out, const engine::Transfer& transfer) {
  const JsonDocument sent(transfer.request.echo);
  for (const JsonView member : sent.root()) out.key(member.key()).copy(member);
}

Body page_of(const engine::TransferPage& page, std::string_view member,
             const std::function<void(JsonWriter&, const engine::Transfer&)>& write_summary) {
  return body_of([&](JsonWriter& out) {
    out.array(member, [&] {
      for (const engine::Transfer& transfer : page.transfers) {
        out.object([&] { write_summary(out, transfer); });
      }
    });
    if (page.has_more) out.string("NextToken", next_token_for(page.transfers.back().arn.id));
  });
}

std::optional<std::string> id_in_next_token(std::string_view token) {
  if (token.size() != next_token_length) return std::nullopt;
  std::string id(token.substr(0, id_length));
  id[id_time_length] = '-';
  const bool is_ours = engine::TransferArn::is_id(id) && next_token_for(id) == token;
  return is_ours ? std::optional(id) : std::nullopt;
}

}  // namespace freshet::api
