#include "project/project.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "model/arn.hpp"
#include "project/tables/stream_reader.hpp"
#include "project/tables/table_reader.hpp"
#include "project/template/scope.hpp"
#include "project/template/sources.hpp"
#include "project/template/workspace.hpp"

namespace freshet::project {
namespace {

// Without the flag, the first template that names a region decides.
void settle_region(Workspace& workspace, const std::vector<Scope*>& scopes) {
  const auto first =
      std::ranges::find_if(scopes, [](const Scope* scope) { return !scope->region().empty(); });
  if (workspace.options().region.empty() && first != scopes.end()) {
    workspace.set_region((*first)->region());
  }
  const std::string& region = workspace.owner().region;
  if (has_plain_characters(region)) return;
  throw TemplateError({}, fmt::format("{:?} is not a region; give one with --region", region));
}

void declare_all(Scope& scope, const Value& condition, std::vector<Scope*>& declared) {
  const Workspace::Step step(scope.workspace(), scope.stack().root.origin());
  scope.declare(condition);
  declared.push_back(&scope);
  for (const Resource& resource : scope.stack().resources) {
    if (Scope* child = scope.nested(resource.logical_id)) {
      declare_all(*child, resource.condition, declared);
    }
  }
}

void add_table(DeclaredTable table, std::vector<DeclaredTable>& tables) {
  const auto namesake = std::ranges::find(tables, table.name, &DeclaredTable::name);
  if (namesake == tables.end()) {
    tables.push_back(std::move(table));
  } else if (namesake->settings != table.settings || namesake->replicas != table.replicas) {
    throw TemplateError(table.origin,
                        fmt::format("the table {} is declared differently at {}:{}", table.name,
                                    *namesake->origin.file, namesake->origin.line));
  }
}

void add_stream(std::optional<DeclaredStream> stream, std::vector<DeclaredStream>& streams) {
  if (stream && std::ranges::count(streams, stream->name, &DeclaredStream::name) == 0)
    streams.push_back(*std::move(stream));
}

// A name with punctuation may be for a handler's value, and Serverless's need no declaration.
void warn_of_misspelt_parameters(Workspace& workspace, const std::vector<Scope*>& scopes) {
  for (const auto& given : workspace.options().parameters) {
    const std::string& name = given.first;
    const auto may_use = [&](Scope* scope) {
      return scope->stack().dialect == Dialect::Serverless || scope->stack().find(name) ||
             scope->section("Parameters")[name];
    };
    if (!workspace.was_asked_for(name) && std::ranges::all_of(name, is_alphanumeric) &&
        std::ranges::none_of(scopes, may_use)) {
      workspace.warn({}, "no template has a parameter named " + name);
    }
  }
}

}  // namespace

Project::Project(const TemplateOptions& options)
    : workspace_(std::make_unique<Workspace>(options)) {
  std::vector<Scope*> outermost;
  for (const std::string& path : options.templates) {
    for (const StackSource& source : stacks_at(path, *workspace_)) {
      outermost.push_back(&workspace_->add_scope(source));
    }
  }
  settle_region(*workspace_, outermost);

  std::vector<Scope*> scopes;
  for (Scope* scope : outermost) declare_all(*scope, {}, scopes);
  for (Scope* scope : scopes) {
    stacks_.push_back(&scope->stack());
    for (const Resource& resource : scope->stack().resources) {
      if (is_table_type(resource.type)) add_table(read_table(resource, *scope), tables_);
      if (resource.type == kinesis_stream_type)
        add_stream(read_kinesis_stream(resource, *scope), kinesis_streams_);
    }
  }
  for (Scope* scope : scopes) {
    for (const Resource& resource : scope->stack().resources) {
      if (resource.type == "Custom::DynamoDBReplica")
        read_custom_replica(resource, *scope, tables_);
    }
  }
  warn_of_misspelt_parameters(*workspace_, scopes);

  if (!tables_.empty()) return;
  if (const std::vector<Unknown>& parts = workspace_->passed_over(); !parts.empty()) {
    throw TemplateError(parts.front().origin, "no table was found, and this cannot be read: " +
                                                  parts.front().explanation());
  }
  if (kinesis_streams_.empty()) workspace_->warn({}, "the templates declare no table");
}

Project::Project(Project&&) noexcept = default;
Project& Project::operator=(Project&&) noexcept = default;
Project::~Project() = default;

const Namespace& Project::owner() const { return workspace_->owner(); }

const std::vector<std::string>& Project::warnings() const { return workspace_->warnings(); }

std::vector<std::filesystem::path> Project::files() const {
  return {workspace_->files().begin(), workspace_->files().end()};
}

}  // namespace freshet::project
