#include "project/template/variables.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "project/template/intrinsics.hpp"
#include "project/template/scope.hpp"
#include "project/template/sources.hpp"
#include "project/template/text.hpp"
#include "project/template/workspace.hpp"

namespace freshet::project {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_quote(char c) { return c == '\'' || c == '"'; }

std::optional<std::string_view> within_quotes(std::string_view text) {
  if (text.size() < 2 || !is_quote(text.front()) || text.back() != text.front()) {
    return std::nullopt;
  }
  return text.substr(1, text.size() - 2);
}

// The first `wanted` that is outside quotes, parentheses and inner variables.
std::size_t find_outermost(std::string_view text, char wanted) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == wanted && depth == 0) return i;
    if (c == '{' || c == '(') ++depth;
    if ((c == '}' || c == ')') && depth > 0) --depth;
    if (is_quote(c)) i = std::min(text.find(c, i + 1), text.size());
  }
  return nowhere;
}

// The name of the source that the text starts with, such as "self" or "file". It is empty for what
// is CloudFormation's, such as "Bucket.Arn" and "AWS::Region", and for a literal.
std::string_view source_of(std::string_view text) {
  const std::string_view name(text.begin(), std::ranges::find_if_not(text, [](char c) {
                                return is_alphanumeric(c) || c == '.' || c == '-';
                              }));
  const std::string_view rest = text.substr(name.size());
  const bool is_source = !name.empty() && name[0] >= 'a' && name[0] <= 'z' &&
                         (rest.starts_with('(') || rest.starts_with(':')) &&
                         !rest.starts_with("::");
  return is_source ? name : "";
}

// The last line of a .env file that sets the name.
std::optional<std::string> dotenv_value(std::string_view file, std::string_view name) {
  std::optional<std::string> found;
  for (std::string_view line : split(file, "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (line.starts_with("export ")) line.remove_prefix(std::string_view("export ").size());
    const std::size_t equals = line.find('=');
    if (equals == nowhere || trimmed(line.substr(0, equals)) != name) continue;
    std::string_view value = line.substr(equals + 1);
    value = trimmed(value.substr(0, find_outermost(value, '#')));
    found = within_quotes(value).value_or(value);
  }
  return found;
}

}  // namespace

Variables::Variables(Scope& scope, NodePtr document)
    : scope_(scope), workspace_(scope.workspace()), document_(std::move(document)) {}

void Variables::settle_stage() {
  if (!workspace_.options().stage.empty()) {
    stage_ = workspace_.options().stage;
  } else if (const NodePtr option = workspace_.supplied("stage", {})) {
    stage_ = option->text;
  } else {
    stage_ = provider_setting("stage", {})->text;
  }
}

std::string Variables::stack_name() {
  const NodePtr given = walk(document_, "provider.stackName");
  if (given && given->kind == Kind::Text) return given->text;
  const NodePtr service = own_property("service", {});
  return fmt::format("{}-{}", service && !service->unknown ? service->text : "local", stage_);
}

NodePtr Variables::expand(const NodePtr& node) {
  if (node->kind != Kind::Text || node->is_final || node->text.find("${") == nowhere) return node;
  return expand_text(node->text, node->origin);
}

NodePtr Variables::expand_text(std::string_view text, const Origin& origin) {
  const Workspace::Step step(workspace_, origin);
  workspace_.spend_text(text.size(), origin);
  Concatenation result(workspace_, origin);
  for (std::size_t start = text.find("${"); start != nowhere; start = text.find("${")) {
    const std::string_view rest = text.substr(start + 2);
    const bool is_escaped = start > 0 && text[start - 1] == '\\';
    result.add(text.substr(0, is_escaped ? start - 1 : start));
    // Older services double the braces, to keep their variables apart from Fn::Sub's.
    const std::size_t extra_braces = rest.starts_with('{') ? 1 : 0;
    if (is_escaped || source_of(trimmed(rest.substr(extra_braces))).empty()) {
      result.add("${");
      text = rest;
      continue;
    }
    const std::size_t end = find_outermost(rest, '}');
    if (end == nowhere) return unknown_node(Unknown::fault("a ${ is never closed", origin));
    result.add(evaluate(rest.substr(extra_braces, end - 2 * extra_braces), origin));
    text = rest.substr(end + 1);
  }
  result.add(text);
  return result.result();
}

NodePtr Variables::evaluate(std::string_view variable, const Origin& origin) {
  const Workspace::Step step(workspace_, origin);
  std::vector<Unknown> missing;
  for (std::size_t comma = 0; comma != nowhere; variable.remove_prefix(comma + 1)) {
    comma = find_outermost(variable, ',');
    Found found = alternative(trimmed(variable.substr(0, comma)), origin);
    if (const NodePtr* value = std::get_if<NodePtr>(&found)) return *value;
    missing.push_back(std::get<Unknown>(std::move(found)));
  }
  // A bare ${opt:stage} expects the flag, but there is always a stage, and a region.
  for (const Unknown& option : missing) {
    if (NodePtr value = setting(option.name, origin)) return value;
  }
  return unknown_node(missing.front());
}

Variables::Found Variables::alternative(std::string_view text, const Origin& origin) {
  if (const auto quoted = within_quotes(text)) return expand_text(*quoted, origin);
  if (text == "null") return absent_node(origin);
  const std::string source(source_of(text));
  if (source.empty()) {
    Node literal = *expand_text(text, origin);
    literal.is_bare = true;
    return std::make_shared<Node>(std::move(literal));
  }

  text.remove_prefix(source.size());
  std::string_view argument;
  if (text.starts_with('(')) {
    text.remove_prefix(1);
    argument = text.substr(0, find_outermost(text, ')'));
    text = trimmed(text.substr(std::min(argument.size() + 1, text.size())));
  }
  if (text.starts_with(':')) text.remove_prefix(1);
  const auto expand_part = [&](std::string_view part) {
    return expand_text(within_quotes(trimmed(part)).value_or(trimmed(part)), origin);
  };
  NodePtr known_argument = expand_part(argument);
  if (known_argument->unknown) return known_argument;
  NodePtr address = expand_part(text);
  if (address->unknown) return address;
  return look_up(source, known_argument->text, address->text, origin);
}

Variables::Found Variables::look_up(const std::string& source, const std::string& argument,
                                    const std::string& address, const Origin& origin) {
  std::string written = source;
  if (!argument.empty()) written += fmt::format("({})", argument);
  if (!address.empty()) written += ':' + address;
  const bool is_option = source == "opt" || source == "param";
  Unknown missing{is_option ? address : written, fmt::format("${{{}}} has no value", written),
                  origin};
  if (NodePtr given = workspace_.supplied(missing.name, origin)) return given;
  if (NodePtr known = deployment_fact(written, origin)) return known;

  NodePtr found;
  if (source == "self") {
    found = own_property(address, origin);
  } else if (source == "file") {
    return file_property(argument, address, std::move(missing));
  } else if (source == "env") {
    found = environment_variable(address, origin);
  } else if (source == "param") {
    found = param(address);
  } else if (source == "strToBool") {
    const bool is_false = equals_ignoring_case(argument, "false") || argument == "0";
    found = text_node(origin, is_false ? "false" : "true");
  } else if (const std::size_t dot = address.find('.'); source == "cf" && dot != nowhere) {
    found = stack_output(address.substr(0, dot), address.substr(dot + 1), origin, workspace_);
    if (found->unknown) return *found->unknown;
  } else if (!is_option) {
    missing.cause = fmt::format("only a deployment can look up ${{{}}}", written);
  }
  if (found) return found;
  return missing;
}

NodePtr Variables::deployment_fact(std::string_view variable, const Origin& origin) const {
  const TemplateOptions& flags = workspace_.options();
  if (variable == "sls:stage" || (variable == "opt:stage" && !flags.stage.empty())) {
    return setting("stage", origin);
  }
  if (variable == "aws:region" || (variable == "opt:region" && !flags.region.empty())) {
    return setting("region", origin);
  }
  if (variable == "aws:accountId") return text_node(origin, workspace_.owner().account);
  if (variable == "aws:partition") return text_node(origin, "aws");
  return nullptr;
}

NodePtr Variables::walk(NodePtr from, std::string_view path) {
  from = expand(from);
  if (path.empty()) return from;
  for (const std::string_view name : split(path, ".")) {
    if (from->unknown) return from;
    const auto index = parse_whole<std::size_t>(name);
    const NodePtr child =
        index && *index < from->items.size() ? from->items[*index] : from->find(name);
    if (!child) return nullptr;
    from = expand(child);
  }
  return from->kind == Kind::Absent ? nullptr : from;
}

NodePtr Variables::own_property(const std::string& path, const Origin& origin) {
  // The service was once written as a map with a name. Either spelling finds either form.
  if (path == "service" || path == "service.name") {
    const NodePtr name = walk(document_, "service.name");
    return name ? name : walk(document_, "service");
  }
  if (path == "provider.stage") return provider_setting("stage", origin);
  if (path == "provider.region") return provider_setting("region", origin);
  return walk(document_, path);
}

// `stage: ${opt:stage, self:provider.stage}` refers to itself, but only without the flag, which its
// authors always give.
NodePtr Variables::provider_setting(const std::string& name, const Origin& origin) {
  if (!pending_settings_.insert(name).second) return setting(name, origin);
  const NodePtr found = walk(document_, "provider." + name);
  pending_settings_.erase(name);
  return found && found->kind == Kind::Text ? found : setting(name, origin);
}

NodePtr Variables::param(const std::string& name) {
  for (const std::string& stage : {stage_, std::string("default")}) {
    if (NodePtr found = walk(document_, fmt::format("stages.{}.params.{}", stage, name))) {
      return found;
    }
    if (NodePtr found = walk(document_, fmt::format("params.{}.{}", stage, name))) return found;
  }
  return nullptr;
}

NodePtr Variables::environment_variable(const std::string& name, const Origin& origin) {
  if (const char* value = std::getenv(name.c_str())) return text_node(origin, value);
  for (const std::string& dotenv : {".env." + stage_, std::string(".env")}) {
    const std::filesystem::path file = scope_.stack().folder() / dotenv;
    if (!workspace_.has_file(file)) continue;
    const std::string text = workspace_.read_text(file);
    workspace_.spend_text(text.size(), origin);
    if (auto value = dotenv_value(text, name)) return text_node(origin, *std::move(value));
  }
  return nullptr;
}

Variables::Found Variables::file_property(const std::string& file, const std::string& path,
                                          Unknown missing) {
  const std::filesystem::path whole = scope_.stack().folder() / file;
  if (is_code(whole)) {
    // The code would have given a value, so a fallback would be a guess.
    missing.cause = fmt::format("{} is code, which Freshet does not run", file);
    return unknown_node(std::move(missing));
  }
  const std::string extension = whole.extension();
  const bool is_data = extension == ".yml" || extension == ".yaml" || extension == ".json";
  if (!workspace_.has_file(whole)) {
    missing.cause = "there is no file " + whole.lexically_normal().string();
    // A parameter is text, so it cannot stand in for a whole document.
    if (is_data && path.empty()) missing.name.clear();
    return missing;
  }
  const NodePtr content = is_data ? workspace_.read_document(whole)
                                  : text_node(missing.origin, workspace_.read_text(whole));
  if (NodePtr found = walk(content, path)) return found;
  return missing;
}

NodePtr Variables::setting(std::string_view name, const Origin& origin) const {
  if (name == "stage") return text_node(origin, stage_);
  if (name == "region") return text_node(origin, workspace_.owner().region);
  return nullptr;
}

}  // namespace freshet::project
