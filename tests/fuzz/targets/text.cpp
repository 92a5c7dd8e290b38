// The small parsers of text that people and their handlers write.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "auth/authorization.hpp"
#include "auth/credentials.hpp"
#include "auth/ini.hpp"
#include "base/codec.hpp"
#include "base/csv.hpp"
#include "base/quantity.hpp"
#include "cli/dynamodb_local.hpp"
#include "client/consumer/checkpoint.hpp"
#include "client/runtime/output.hpp"
#include "client/seed/export_folders.hpp"
#include "client/trigger/invocation.hpp"
#include "engine/schema/transfer.hpp"
#include "fuzz/target.hpp"
#include "http/date.hpp"
#include "http/url.hpp"
#include "model/arn.hpp"
#include "postgres/bytea.hpp"
#include "support/scratch_file.hpp"

namespace freshet::fuzz {
namespace {

// The first character is the separator.
bool check_csv(std::string_view input) {
  if (input.empty()) return false;
  const std::string_view text = input.substr(1);
  const std::optional<CsvRow> row = parse_csv_row(text, input.front());
  if (!row) return false;
  require(row->bytes <= text.size() && (row->bytes > 0 || text.empty()), "a row takes some text");

  std::string quoted;
  for (const std::string& cell : row->cells) {
    quoted += fmt::format(R"({}"{}")", quoted.empty() ? "" : ",",
                          boost::replace_all_copy(cell, R"(")", R"("")"));
  }
  const std::optional<CsvRow> again = parse_csv_row(quoted + "\r\nnext", ',');
  require(again && again->cells == row->cells && again->bytes == quoted.size() + 2,
          "quoted cells read back equal");
  return true;
}

bool check_ini(std::string_view text) try {
  for (const auth::IniSection& section : auth::parse_ini(text)) {
    for (const auto& [name, setting] : section.settings) {
      require(setting.line > section.line, "a setting lies below its section's name");
      require(text.find(setting.value) != std::string_view::npos &&
                  setting.value.find_first_of("\r\n") == std::string::npos,
              "a value is part of one line");
    }
  }
  return true;
} catch (const std::runtime_error& error) {
  require(std::string_view(error.what()).starts_with("line "), "a fault names its line");
  return false;
}

// This goes by way of a file, to reach the reading of byte-order marks and UTF-16.
bool check_credentials(std::string_view bytes) {
  const ScratchFile file(bytes);
  try {
    const auto credentials = auth::Credentials::load(file.path());
    require(!credentials.by_access_key().empty(), "somebody can sign in");
    for (const auto& [key, profile] : credentials.by_access_key()) {
      require(!key.empty() && auth::is_account_id(profile.account), "a profile is complete");
    }
    return true;
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find('\n') == std::string_view::npos,
            "a fault takes one line");
    return false;
  }
}

bool check_duration(std::string_view text) {
  const std::optional<Duration> duration = parse_duration(text);
  if (!duration) return false;
  require(*duration >= Duration(0) && *duration <= std::chrono::days(36'525), "it is in range");
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(*duration);
  require(parse_duration(fmt::format("{}ms", millis.count())) == millis, "it reads back equal");
  return true;
}

bool check_size(std::string_view text) {
  const std::optional<std::size_t> size = parse_size(text);
  if (!size) return false;
  require(*size <= std::size_t{1} << 40, "it is in range");
  require(parse_size(fmt::format("{}B", *size)) == size, "it reads back equal");
  return true;
}

bool check_date(std::string_view text) {
  using namespace std::chrono;
  const std::optional<Instant> date = http::parse_date(text);
  // A leap second can carry a date into a year of five digits.
  if (!date || *date < Instant() || *date >= sys_days(year(10'000) / 1 / 1)) return false;
  std::string compact = format_timestamp(*date);
  compact.resize(compact.find('.'));
  std::erase_if(compact, [](char c) { return c == '-' || c == ':'; });
  require(http::parse_date(compact + 'Z') == date, "a date reads back equal");
  return true;
}

bool check_url(std::string_view text) {
  require(http::percent_decoded(http::percent_encoded(text)) == text, "escapes read back equal");
  require(http::percent_decoded(text).size() <= text.size(), "decoding adds nothing");
  const std::optional<http::Url> url = http::Url::parse(text);
  if (!url) return false;
  require(http::Url::parse(url->origin() + url->target) == url, "a URL reads back equal");
  return true;
}

bool check_base64(std::string_view text) {
  require(from_base64(to_base64(text)) == text, "base64 reads back equal");
  const std::optional<Bytes> bytes = from_base64(text);
  if (!bytes) return false;
  require(to_base64(*bytes).size() == text.size(), "no digit is passed over");
  return true;
}

bool check_bytea(std::string_view text) {
  require(postgres::from_bytea("\\x" + to_hex(text)) == text, "bytes read back equal");
  return true;
}

template <class Arn>
bool check_arn(std::string_view text) {
  const std::optional<Arn> arn = Arn::parse(text);
  if (!arn) return false;
  require(Arn::parse(arn->text()) == arn, "an ARN reads back equal");
  return true;
}

bool check_transfer_arn(std::string_view text) {
  using engine::TransferArn;
  int kinds = 0;
  for (const auto& [kind, name] : engine::transfer_kinds.entries) {
    const std::optional<TransferArn> arn = TransferArn::parse(text, kind);
    if (!arn) continue;
    const std::optional<TransferArn> again = TransferArn::parse(arn->text(), kind);
    require(again && again->table == arn->table && again->id == arn->id, "it reads back equal");
    ++kinds;
  }
  require(kinds <= 1, "an ARN is of one kind");
  return kinds == 1;
}

bool check_checkpoint(std::string_view text) {
  using client::Checkpoint;
  Checkpoint checkpoint;
  try {
    checkpoint = Checkpoint::parse(text);
  } catch (const std::runtime_error&) {
    return false;
  }
  require(Checkpoint::parse(checkpoint.json()) == checkpoint, "a checkpoint reads back equal");
  return true;
}

// What a handler answers to a batch of the records 1, 2 and 3.
bool check_handlers_answer(std::string_view text) {
  const std::vector<client::Record> records{{"1"}, {"2"}, {"3"}};
  const client::Verdict verdict = client::verdict_on({.answer = std::string(text)}, records);
  require(verdict.succeeded <= records.size(), "no more records succeed than were sent");
  require(verdict.failure.empty() == (verdict.succeeded == records.size()),
          "a failure has a cause");
  return true;
}

bool check_handlers_error(std::string_view text) {
  const std::string cause = client::reported_error(text);
  require(!cause.empty() && cause.size() < 256, "a failure has a short cause");
  return true;
}

bool check_handlers_output(std::string_view text) {
  const std::string shown = client::labelled("name", text);
  require(shown.find_first_of("\r\x1b") == std::string::npos, "output cannot steer a terminal");
  require(shown.empty() || shown.starts_with("[name] "), "output is shown under its name");
  return true;
}

// An export's summary on one line, and then its list of files.
bool check_manifests(std::string_view text) {
  const auto [summary, file_list] = split_at('\n', text);
  const ScratchFile scratch;
  const auto folder = std::filesystem::path(scratch.path()).parent_path();
  create_directory(folder / "data");
  std::ofstream(folder / "data/rows.json") << "{}\n{}\n";
  std::ofstream(folder / "manifest-summary.json") << summary;
  std::ofstream(folder / "manifest-files.json") << file_list;
  try {
    client::check_export_folders({folder});
    return true;
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find(folder.native()) != std::string_view::npos,
            "a fault names the export");
    return false;
  }
}

bool check_dynamodb_local(std::string_view text) try {
  std::vector<std::string> words;
  boost::split(words, text, boost::is_space());
  const auto local = cli::translate_dynamodb_local(words, [](const std::string&) { return false; });
  if (!local || local->answer) return false;
  const auto is_flag = [](const std::string& word) { return word.starts_with("--"); };
  require(std::all_of(local->arguments.begin() + 1, local->arguments.end(), is_flag),
          "no value becomes an argument of its own");
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

// A parser's name, a space, and its text.
bool check(std::string_view input) {
  static const std::map<std::string_view, Target> parsers{
      {"base64", check_base64},
      {"bytea", check_bytea},
      {"checkpoint", check_checkpoint},
      {"credentials", check_credentials},
      {"csv", check_csv},
      {"date", check_date},
      {"duration", check_duration},
      {"dynamodb-local", check_dynamodb_local},
      {"handlers-answer", check_handlers_answer},
      {"handlers-error", check_handlers_error},
      {"handlers-output", check_handlers_output},
      {"ini", check_ini},
      {"kinesis-arn", check_arn<KinesisArn>},
      {"manifests", check_manifests},
      {"size", check_size},
      {"stream-arn", check_arn<StreamArn>},
      {"table-arn", check_arn<TableArn>},
      {"transfer-arn", check_transfer_arn},
      {"url", check_url},
  };
  const auto [name, text] = split_at(' ', input);
  return parsers.contains(name) && parsers.at(name)(text);
}

const Registration registration("text", check);

}  // namespace
}  // namespace freshet::fuzz
