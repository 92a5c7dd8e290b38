#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace freshet::cli {

// What a command line written for DynamoDB Local asks of Freshet.
struct DynamoDbLocal {
  // The text to print instead of serving, if -help or -version was given.
  std::optional<std::string> answer;
  // Freshet's own arguments, starting with "serve".
  std::vector<std::string> arguments;
  // The value of -dbPath.
  std::optional<std::string> db_path;
  std::vector<std::string> warnings;
  // Where DynamoDB Local would have kept its data files.
  std::optional<std::filesystem::path> folder;
};

using IsVariableSet = std::function<bool(const std::string& name)>;

// Takes the whole command line, the program's name first. Gives nullopt for one of Freshet's own,
// and throws std::invalid_argument for one that DynamoDB Local would refuse. The mode's defaults
// yield to the FRESHET_ variables that are set.
std::optional<DynamoDbLocal> translate_dynamodb_local(std::span<const std::string> command_line,
                                                      const IsVariableSet& is_set);

// The settings that DynamoDB Local's banner reports.
struct BannerSettings {
  std::uint16_t port = 0;
  bool in_memory = false;
  std::optional<std::string> db_path;
  bool shared = false;
  bool delays_statuses = false;
  std::vector<std::string> cors;
};

// Launchers take one line or another of this as the sign that the server is ready.
std::string banner(const BannerSettings& settings);

// A warning if the folder holds a data file of DynamoDB Local's, which Freshet cannot read.
std::optional<std::string> warning_about_data_in(const std::filesystem::path& folder);

}  // namespace freshet::cli
