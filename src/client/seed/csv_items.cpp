#include "client/seed/csv_items.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/ascii.hpp"
#include "base/csv.hpp"
#include "base/json.hpp"
#include "client/seed/json_item.hpp"
#include "model/value_rules.hpp"

namespace freshet::client {
namespace {

// Spreadsheets in many countries write 12,5 for 12.5, but elsewhere 1,250 is over a thousand. Those
// that write 12,5 also put semicolons between cells, and to them 1.250 is over a thousand.
std::string with_decimal_point(std::string_view number, char separator) {
  std::string text(number);
  const std::size_t mark = text.find_first_of(separator == ';' ? ",." : ",");
  if (mark == std::string::npos) return text;
  const std::size_t first = text.find_first_not_of("+-");
  const bool may_group = text.size() - mark == 4 && mark > first && mark - first <= 3 &&
                         text[first] != '0' && text.find_first_of("eE") == std::string::npos;
  if (may_group || text.find_first_of(",.") != text.find_last_of(",.")) {
    throw std::runtime_error(fmt::format(
        "{:.60} may have a thousands separator; take that out or, if it has none, add a last 0",
        text));
  }
  text[mark] = '.';
  return text;
}

Value csv_value(std::string_view cell, ValueType type, char separator, ItemFormat format) {
  if (type == ValueType::String) return scalar_from_text(cell, type);
  const std::string_view text = trimmed(cell);
  if (type == ValueType::Number) return scalar_from_text(with_decimal_point(text, separator), type);
  if (type == ValueType::Binary) return scalar_from_text(text, type);
  const auto is = [&](std::string_view word) { return equals_ignoring_case(text, word); };
  if (type == ValueType::Bool) {
    if (is("true") || is("yes") || is("1")) return Value(true);
    if (is("false") || is("no") || is("0")) return Value(false);
    throw std::runtime_error(fmt::format("\"{:.60}\" is neither true nor false", text));
  }
  if (type == ValueType::Null) {
    if (is("true") || is("null")) return Value(Null{});
    throw std::runtime_error(fmt::format("\"{:.60}\" is neither null nor true", text));
  }
  try {
    const JsonDocument parts(text);
    return collection_from_json(parts.root(), type, format);
  } catch (const JsonError&) {
    throw std::runtime_error(
        fmt::format("type {} needs JSON, such as {}", name_of(type),
                    type == ValueType::Map ? R"({"a": 1})" : R"(["a", "b"] or [1, 2])"));
  }
}

Item csv_item(const std::vector<std::string>& cells, const CsvHeader& header, ItemFormat format,
              std::int64_t line) {
  if (cells.size() == 1 && header.columns.size() > 1) {
    throw BadLine(
        line, fmt::format("this row has one cell, but the header has {}", header.columns.size()));
  }
  std::vector<Attribute> attributes;
  attributes.reserve(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = header.is_spaced ? trimmed(cells[i]) : cells[i];
    const bool has_heading = i < header.columns.size() && !header.columns[i].name.empty();
    const bool is_text = has_heading && header.columns[i].type == ValueType::String;
    if (is_text ? cell.empty() : trimmed(cell).empty()) continue;
    if (!has_heading) {
      throw BadLine(line, fmt::format("cell {} (\"{:.60}\") has no heading; a cell that holds the "
                                      "separator must be in double quotes",
                                      i + 1, cell));
    }
    const CsvColumn& column = header.columns[i];
    try {
      check_attribute_name(column.name);
      attributes.push_back({column.name, csv_value(cell, column.type, header.separator, format)});
    } catch (const std::runtime_error& error) {
      throw BadLine(line, fmt::format("column \"{:.80}\": {}", column.name, error.what()));
    }
  }
  return Item(std::move(attributes));
}

}  // namespace

void each_csv_item(TextFile& file, const CsvHeader& header, ItemFormat format,
                   const std::function<void(std::int64_t, const Item&)>& visit) {
  while (!file.ahead().empty()) {
    const std::int64_t line = file.line();
    const std::optional<CsvRow> row =
        parse_csv_row(file.ahead().substr(0, TextFile::max_row_bytes), header.separator);
    if (!row) {
      throw BadLine(line,
                    R"(a quoted cell is not closed where it ends; within one, write " as "")");
    }
    if (row->bytes == TextFile::max_row_bytes) throw BadLine(line, "this row is too long");
    file.advance(row->bytes);

    const bool is_empty =
        std::ranges::all_of(row->cells, [](const auto& cell) { return trimmed(cell).empty(); });
    if (is_empty || (header.headings.size() > 1 && row->cells == header.headings)) continue;
    visit(line, csv_item(row->cells, header, format, line));
  }
}

}  // namespace freshet::client
