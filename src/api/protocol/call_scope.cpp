#include "api/protocol/call_scope.hpp"

#include <algorithm>

#include "base/enum_names.hpp"
#include "engine/streams/streams.hpp"
#include "expression/partiql/lexer.hpp"
#include "model/arn.hpp"
#include "model/error.hpp"

namespace freshet::api {
namespace {

using Access = CallScope::Access;

// Nothing longer is a statement or an iterator, and no longer list is valid.
constexpr std::size_t max_glanced_bytes = 32'768;
constexpr std::size_t max_glanced_parts = 100;

// IAM's name for each kind of action in a transaction, and for each first word of a statement.
constexpr auto iam_actions = enum_names<std::string_view>({
    {"GetItem", "Get"},
    {"PutItem", "Put"},
    {"UpdateItem", "Update"},
    {"DeleteItem", "Delete"},
    {"ConditionCheckItem", "ConditionCheck"},
    {"ConditionCheckItem", "EXISTS"},
    {"PartiQLSelect", "SELECT"},
    {"PartiQLInsert", "INSERT"},
    {"PartiQLUpdate", "UPDATE"},
    {"PartiQLUpdate", "FROM"},
    {"PartiQLDelete", "DELETE"},
});

// The members whose value is a table's name, or an ARN that has one in it. For Kinesis's
// operations, a stream stands in for a table.
constexpr std::array<std::string_view, 12> table_members{
    "TableName", "TableArn",  "ResourceArn", "StreamArn",  "SourceTableName", "SourceTableArn",
    "BackupArn", "ExportArn", "ImportArn",   "StreamName", "StreamARN",       "ResourceARN"};

// IAM has a restore fill its new table with its caller's permissions.
constexpr std::array<std::string_view, 7> actions_of_restoring{
    "BatchWriteItem", "DeleteItem", "GetItem", "PutItem", "Query", "Scan", "UpdateItem"};

bool takes_index(std::string_view action) {
  return action == "Query" || action == "Scan" || action == "PartiQLSelect" ||
         action == "SearchVectors" || action == "DescribeContributorInsights" ||
         action == "UpdateContributorInsights";
}

Access access_by_statement(std::string_view text) {
  auto [first_word, table, index] = expression::partiql::glance_at(text);
  return {iam_actions.find(first_word).value_or(""), std::move(table), std::move(index)};
}

// `structure` is a request, one of its statements, or one of its actions.
Access access_by(std::string_view action, JsonView structure) try {
  Access access{action};
  for (const JsonView member : structure) {
    const std::string_view name = member.key();
    if (!member.is(JsonKind::String) || member.text().size() > max_glanced_bytes) continue;
    if (name == "Statement") return access_by_statement(member.text());
    if (std::ranges::count(table_members, name) != 0) {
      // A destination's calls name a Kinesis stream too, but are about the table.
      if (name != "StreamArn" || access.table.empty()) access.table = table_name_in(member.text());
    } else if (name == "IndexName") {
      access.index = member.text();
    } else if (name == "ShardIterator") {
      access.table = engine::table_of_iterator(member.text()).text();
    }
  }
  return access;
} catch (const ApiError&) {
  return {};
}

Access access_by_action(JsonView element) {
  for (const JsonView action : element) {
    const auto name = iam_actions.find(action.key());
    if (name && action.is(JsonKind::Object)) return access_by(*name, action);
  }
  return {};
}

std::vector<Access> listed_accesses(std::string_view operation, JsonView request) {
  std::vector<Access> accesses;
  for (const JsonView list : request) {
    const std::string_view name = list.key();
    const bool has_statements = name == "TransactStatements" || name == "Statements";
    if (name != "RequestItems" && name != "TransactItems" && !has_statements) continue;
    for (const JsonView part : list) {
      if (accesses.size() == max_glanced_parts) break;
      if (has_statements) {
        accesses.push_back(access_by("", part));
      } else if (name == "TransactItems") {
        accesses.push_back(access_by_action(part));
      } else {
        accesses.push_back({operation, table_name_in(part.key())});
      }
    }
  }
  return accesses;
}

}  // namespace

CallScope CallScope::of(std::string_view operation, JsonView request) {
  CallScope scope{listed_accesses(operation, request)};
  if (scope.accesses.empty()) {
    const JsonView named = request.find("TableCreationParameters").value_or(request);
    scope.accesses.push_back(access_by(operation, named));
  }
  if (const auto target = request.find("TargetTableName");
      target && operation.starts_with("Restore")) {
    scope.accesses.push_back({operation, std::string(target->text())});
    for (const std::string_view action : actions_of_restoring) {
      scope.accesses.push_back({action, std::string(target->text())});
    }
  }
  for (Access& access : scope.accesses) {
    // Swapping frees a long name's memory, which the journal would otherwise keep.
    if (!is_plain_name(access.table)) std::string().swap(access.table);
    if (!is_plain_name(access.index) || !takes_index(access.action))
      std::string().swap(access.index);
  }
  if (operation == "CreateTable") {
    const std::string table = scope.accesses.front().table;
    if (request.find("Tags")) scope.accesses.push_back({"TagResource", table});
    if (request.find("ResourcePolicy")) scope.accesses.push_back({"PutResourcePolicy", table});
  }
  return scope;
}

bool CallScope::touches(std::string_view table) const {
  return std::ranges::count(accesses, table, &Access::table) != 0;
}

bool CallScope::has_action(std::string_view action) const {
  return std::ranges::count(accesses, action, &Access::action) != 0;
}

std::string table_name_in(std::string_view name_or_arn) {
  if (const auto stream = KinesisArn::parse(name_or_arn)) return stream->name;
  constexpr std::string_view mark = ":table/";
  const std::size_t at = name_or_arn.find(mark);
  if (at == std::string_view::npos) return std::string(name_or_arn);
  const std::string_view rest = name_or_arn.substr(at + mark.size());
  return std::string(rest.substr(0, rest.find('/')));
}

}  // namespace freshet::api
