#include "expression/partiql/statement.hpp"

#include <fmt/format.h>

#include "base/enum_names.hpp"
#include "expression/evaluate.hpp"
#include "expression/flaws.hpp"
#include "expression/partiql/dialect.hpp"
#include "expression/partiql/lexer.hpp"

namespace freshet::expression::partiql {
namespace {

using Action = expression::Update::Action;

constexpr auto returning_clauses = enum_names<ReturnValues>({
    {ReturnValues::AllOld, "ALL OLD"},
    {ReturnValues::AllNew, "ALL NEW"},
    {ReturnValues::UpdatedOld, "MODIFIED OLD"},
    {ReturnValues::UpdatedNew, "MODIFIED NEW"},
});

// A column is named after the last name in its path, with any list positions that follow it.
std::string column_name(const Path& path) {
  std::string name = path.attribute;
  for (const Path::Step& step : path.steps) {
    const auto* key = std::get_if<std::string>(&step);
    name = key ? *key : fmt::format("{}[{}]", name, std::get<std::size_t>(step));
  }
  return name;
}

class StatementParser final : Dialect {
 public:
  StatementParser(std::string_view text, std::vector<Value> parameters)
      : Dialect(text, std::move(parameters)) {}

  Statement statement() && {
    auto parsed = action();
    tokens_.accept(";");
    finish();
    return {std::move(table_), std::move(parsed)};
  }

 private:
  decltype(Statement::action) action() {
    if (tokens_.accept("SELECT")) return select();
    if (tokens_.accept("INSERT")) return insert();
    if (tokens_.accept("UPDATE")) return update();
    if (tokens_.accept("DELETE")) return deletion();
    if (tokens_.accept("EXISTS")) return exists();
    throw malformed("Expected data manipulation");
  }

  Select select() {
    Select select;
    if (!tokens_.accept("*")) select.columns = columns();
    expect("FROM");
    table_ = identifier();
    if (tokens_.accept(".")) select.index = identifier();
    if (tokens_.accept("WHERE")) select.where = inspected(condition());
    if (tokens_.accept("ORDER")) select.order = orderings();
    if (tokens_.peek().is("LIMIT")) throw invalid("Unsupported clause: LIMIT");
    return select;
  }

  Projection columns() {
    Projection columns;
    do {
      columns.paths.push_back(path());
      if (tokens_.peek().is("AS")) throw invalid("Aliasing is not supported");
    } while (tokens_.accept(","));
    return inspected(std::move(columns));
  }

  std::vector<Ordering> orderings() {
    expect("BY");
    std::vector<Ordering> order;
    do {
      order.push_back({identifier(), !tokens_.accept("ASC") && tokens_.accept("DESC")});
    } while (tokens_.accept(","));
    return order;
  }

  Insert insert() {
    expect("INTO");
    written_table();
    expect("VALUE");
    Value value = required_constant();
    auto* item = value.as<Map>();
    if (item == nullptr) {
      throw invalid(
          "Unsupported operation: Inserting multiple items in a single statement is not "
          "supported, use \"INSERT INTO tableName VALUE item\" instead");
    }
    check_nesting(*item);
    return {std::move(*item)};
  }

  Update update() {
    written_table();
    expression::Update changes;
    do {
      const bool removes = tokens_.accept("REMOVE");
      if (!removes) expect("SET");
      do {
        changes.actions.push_back(removes ? Action{Action::Kind::Remove, path()} : assignment());
      } while (tokens_.accept(","));
    } while (tokens_.peek().is("SET") || tokens_.peek().is("REMOVE"));
    return {inspected(std::move(changes)), required_where(), returning()};
  }

  Action assignment() {
    Path target = path();
    expect("=");
    const bool adds = tokens_.peek().is("SET_ADD");
    if ((!adds && !tokens_.peek().is("SET_DELETE")) || !tokens_.peek(1).is("(")) {
      return {Action::Kind::Set, std::move(target), assigned_value()};
    }
    tokens_.take();
    expect("(");
    if (path() != target) {
      defer_error(fmt::format("The first argument to {} must equal the assignment value",
                              adds ? "SET_ADD" : "SET_DELETE"));
    }
    expect(",");
    Operand members{required_constant()};
    expect(")");
    return {adds ? Action::Kind::Add : Action::Kind::Delete, std::move(target), std::move(members)};
  }

  Delete deletion() {
    expect("FROM");
    written_table();
    Delete deletion{required_where(), returning()};
    if (deletion.returning != ReturnValues::None && deletion.returning != ReturnValues::AllOld) {
      defer_error(
          fmt::format("Invalid returning clause: RETURNING {} *. Only RETURNING ALL OLD * is "
                      "allowed in DELETE statements.",
                      returning_clauses.name_of(deletion.returning)));
    }
    return deletion;
  }

  Exists exists() {
    expect("(");
    expect("SELECT");
    Select inner = select();
    expect(")");
    if (inner.index || !inner.where) {
      throw invalid("EXISTS() must contain a single item read with additional condition");
    }
    return {std::move(*inner.where)};
  }

  void written_table() {
    table_ = identifier();
    if (tokens_.peek().is(".")) throw invalid("This operation is not supported on an index");
  }

  Condition required_where() {
    if (tokens_.at_end()) throw missing_key_equality();
    expect("WHERE");
    return inspected(condition());
  }

  ReturnValues returning() {
    if (!tokens_.accept("RETURNING")) return ReturnValues::None;
    const std::string words = fmt::format("{} {}", tokens_.peek().text, tokens_.peek(1).text);
    for (const auto& [clause, spelling] : returning_clauses.entries) {
      if (!equals_ignoring_case(words, spelling)) continue;
      tokens_.take();
      tokens_.take();
      expect("*");
      return clause;
    }
    throw syntax_error();
  }

  template <class Tree>
  Tree inspected(Tree tree) {
    if (Flaw flaw = flaw_of(tree)) defer_error(std::move(*flaw));
    return tree;
  }

  std::string table_;
};

}  // namespace

ApiError missing_key_equality() {
  return validation_error(
      "Where clause does not contain a mandatory equality on all key attributes");
}

Statement parse_statement(std::string_view text, std::vector<Value> parameters) {
  return StatementParser(text, std::move(parameters)).statement();
}

Item select_columns(const Projection& columns, const Item& item) {
  std::vector<Attribute> row;
  for (const Path& path : columns.paths) {
    if (const Value* value = value_at(item, path)) row.push_back({column_name(path), *value});
  }
  return Item(std::move(row));
}

}  // namespace freshet::expression::partiql
