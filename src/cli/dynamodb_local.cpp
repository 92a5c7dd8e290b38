#include "cli/dynamodb_local.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/printable.hpp"
#include "base/version.hpp"

namespace freshet::cli {
namespace {

namespace fs = std::filesystem;

struct Flag {
  std::string_view name;
  // Empty for a flag that takes no value.
  std::string_view value;
  std::string_view meaning;
};

constexpr auto known_flags = std::to_array<Flag>({
    {"-port", "N", "The port to listen on; the default is 8000"},
    {"-sharedDb", "", "One set of tables for every access key and region"},
    {"-inMemory", "", "Keep nothing on disk"},
    {"-dbPath", "DIR", "The folder for freshet.db; the default is the current one"},
    {"-cors", "LIST", "Web origins that may call the server; the default is none"},
    {"-delayTransientStatuses", "", "No effect; see FRESHET_CONTROL_PLANE_DELAY"},
    {"-optimizeDbBeforeStartup", "", "No effect"},
    {"-disableTelemetry", "", "No effect: Freshet sends none"},
    {"-version", "", "Print Freshet's version"},
    {"-help", "", "Print this"},
});

struct Default {
  std::string_view variable;
  std::string_view argument;
};

// These imitate DynamoDB Local. Some consumers written for it read only one shard and never follow
// its children, and others read a time from the shard's id.
constexpr auto defaults = std::to_array<Default>({
    {"FRESHET_HOST", "--host=0.0.0.0"},
    {"FRESHET_ALLOW_ANONYMOUS", "--allow-anonymous"},
    {"FRESHET_SHARDS", "--shards=1"},
    {"FRESHET_SHARD_LIFETIME", "--shard-lifetime=0s"},
    {"FRESHET_SHARD_IDS", "--shard-ids=timestamp"},
    {"FRESHET_TEST_CONTROLS", "--test-controls"},
});

using Words = std::span<const std::string>;
using Flags = std::map<std::string_view, std::string>;

// What follows `-jar FILE`. Options for the Java runtime, such as -Xmx1G, come before it.
std::optional<Words> words_after_jar(Words command_line) {
  if (command_line.empty()) return std::nullopt;
  const Words words = command_line.subspan(1);
  const bool named_java = fs::path(command_line.front()).filename() == "java";
  const auto jar = std::ranges::find(words, "-jar");
  if (!named_java && (jar == words.end() || !words.front().starts_with('-'))) return std::nullopt;

  if (words.end() - jar < 2 || fs::path(jar[1]).filename() != "DynamoDBLocal.jar")
    throw std::invalid_argument("Freshet is not Java: it runs only -jar DynamoDBLocal.jar");
  return Words(jar + 2, words.end());
}

std::string_view with_one_dash(std::string_view word) {
  return word.substr(word.starts_with("--") ? 1 : 0);
}

bool has_flag(Words words, std::string_view name) {
  return std::ranges::count(words, name, with_one_dash) != 0;
}

const Flag& flag_named(std::string_view name) {
  const auto* flag = std::ranges::find(known_flags, with_one_dash(name), &Flag::name);
  if (flag == known_flags.end())
    throw std::invalid_argument(fmt::format("DynamoDB Local has no flag {:?}; see -help", name));
  return *flag;
}

Flags parse(Words words) {
  Flags given;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const Flag& flag = flag_named(*word);
    if (!flag.value.empty()) {
      ++word;
      if (word == words.end() || word->starts_with('-'))
        throw std::invalid_argument(fmt::format("{} needs a value", flag.name));
    }
    given[flag.name] = *word;
  }
  if (given.contains("-inMemory") && given.contains("-dbPath"))
    throw std::invalid_argument("-inMemory and -dbPath cannot be used together");
  return given;
}

std::string help() {
  std::string text = "Usage: freshet -jar DynamoDBLocal.jar [FLAG...]\n\n";
  for (const Flag& flag : known_flags)
    text += fmt::format("  {:26}{}\n", fmt::format("{} {}", flag.name, flag.value), flag.meaning);
  return text + "\nFRESHET_ variables set the rest; see freshet serve --help.\n";
}

// DynamoDB Local names its files shared-local-instance.db and KEY_REGION.db.
bool is_dynamodb_local_data(const fs::path& file) {
  const std::string stem = file.stem();
  return file.extension() == ".db" &&
         (stem == "shared-local-instance" || std::ranges::count(stem, '_') == 1);
}

DynamoDbLocal translate(const Flags& given, const IsVariableSet& is_set) {
  DynamoDbLocal local{.arguments = {"serve"}};
  for (const auto& [variable, argument] : defaults)
    if (!is_set(std::string(variable))) local.arguments.emplace_back(argument);

  if (given.contains("-port")) local.arguments.push_back("--port=" + given.at("-port"));
  if (given.contains("-cors")) local.arguments.push_back("--cors=" + given.at("-cors"));
  if (given.contains("-sharedDb")) local.arguments.emplace_back("--shared");

  if (given.contains("-inMemory")) {
    local.arguments.emplace_back("--db=:memory:");
  } else if (given.contains("-dbPath")) {
    local.db_path = given.at("-dbPath");
    local.folder = given.at("-dbPath");
    local.arguments.push_back("--db=" + (*local.folder / "freshet.db").string());
  } else if (!is_set("FRESHET_DB")) {
    local.folder = ".";
  }

  if (given.contains("-delayTransientStatuses"))
    local.warnings.emplace_back(
        "-delayTransientStatuses has no effect. To make tables linger in CREATING and DELETING, "
        "set FRESHET_CONTROL_PLANE_DELAY");
  return local;
}

}  // namespace

std::optional<DynamoDbLocal> translate_dynamodb_local(Words command_line,
                                                      const IsVariableSet& is_set) {
  const auto words = words_after_jar(command_line);
  if (!words) return std::nullopt;
  if (has_flag(*words, "-help")) return DynamoDbLocal{.answer = help()};
  if (has_flag(command_line, "-version")) {
    return DynamoDbLocal{.answer = fmt::format("freshet {}\n", version())};
  }
  return translate(parse(*words), is_set);
}

std::string banner(const BannerSettings& settings) {
  const std::string cors = fmt::format("{}", fmt::join(settings.cors, ","));
  return fmt::format(
      "Initializing DynamoDB Local with the following configuration: served by Freshet\n"
      "Port:\t{}\n"
      "InMemory:\t{}\n"
      "Version:\t{}\n"
      "DbPath:\t{}\n"
      "SharedDb:\t{}\n"
      "shouldDelayTransientStatuses:\t{}\n"
      "CorsParams:\t{}\n",
      settings.port, settings.in_memory, version(), printable(settings.db_path.value_or("null")),
      settings.shared, settings.delays_statuses, cors.empty() ? "null" : printable(cors));
}

std::optional<std::string> warning_about_data_in(const fs::path& folder) {
  // If the folder cannot be read, opening the database will say so.
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (is_dynamodb_local_data(entry.path()))
      return fmt::format(
          "{:?} looks like DynamoDB Local's data, which Freshet neither reads nor changes. To "
          "bring its tables over, start DynamoDB Local on another port and run: freshet copy "
          "--from DYNAMODB_LOCAL_URL --to FRESHET_URL",
          entry.path().string());
  }
  return std::nullopt;
}

}  // namespace freshet::cli
