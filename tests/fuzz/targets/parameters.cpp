#include <cstdlib>
#include <optional>
#include <string>

#include "cli/project_flags.hpp"
#include "fuzz/target.hpp"

namespace freshet::fuzz {
namespace {

using Parameters = decltype(project::TemplateOptions::parameters);

// Nullopt if the text is refused.
std::optional<Parameters> read_variable(const std::string& text) {
  CLI::App command;
  project::TemplateOptions options;
  cli::add_template_flags(cli::FlagSet(command), options);
  setenv("FRESHET_PARAMETER", text.c_str(), 1);
  try {
    command.parse(std::string());
    return options.parameters;
  } catch (const CLI::ValidationError&) {
    return std::nullopt;
  }
}

// The value of FRESHET_PARAMETER, where a comma may part two pairs or the elements of one list.
bool check(std::string_view input) {
  const std::optional<Parameters> parameters = read_variable(std::string(input));
  if (!parameters) return false;
  std::string written;
  for (const auto& [name, value] : *parameters) {
    require(!name.empty() && name.find_first_of("=,\n") == std::string::npos, "a name is whole");
    written += fmt::format("{}={}\n", name, value);
  }
  require(read_variable(written) == parameters, "parameters read back equal");
  return true;
}

const Registration registration("parameters", check);

}  // namespace
}  // namespace freshet::fuzz
