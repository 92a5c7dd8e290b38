#include "client/seed/csv_header.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ascii.hpp"
#include "base/csv.hpp"

namespace freshet::client {
namespace {

constexpr std::string_view csv_separators = ",;\t|";
constexpr int max_title_lines = 50;
constexpr std::size_t max_header_search_bytes = std::size_t{256} << 10;

struct CsvHeading {
  std::string_view name;
  std::optional<ValueType> type;
};

// Reads "price", "price:N" or "price (N)". The last must be in capitals, or "(m)" would be a map.
CsvHeading parse_csv_heading(std::string_view cell) {
  const std::string_view text = trimmed(cell);
  if (const auto colon = text.rfind(':'); colon != std::string_view::npos) {
    if (const auto type = column_type_named(trimmed(text.substr(colon + 1)))) {
      return {trimmed(text.substr(0, colon)), type};
    }
  }
  if (const auto open = text.rfind(" ("); open != std::string_view::npos && text.ends_with(')')) {
    if (const auto type = value_types.find(text.substr(open + 2, text.size() - open - 3))) {
      return {trimmed(text.substr(0, open)), type};
    }
  }
  return {text, std::nullopt};
}

// The column that has the name: exactly, or else in another letter case.
std::optional<std::size_t> column_of(const std::vector<std::string>& cells, std::string_view name) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view heading = parse_csv_heading(cells[i]).name;
    if (heading == name || cells[i] == name) return i;
    if (!found && equals_ignoring_case(heading, name)) found = i;
  }
  return found;
}

bool is_heading(const std::string& cell) {
  return !trimmed(cell).empty() && !trimmed(cell).ends_with(':');
}

struct HeaderCandidate {
  std::size_t offset = 0;
  char separator = ',';
  CsvRow row;
  std::ptrdiff_t headings = 0;
};

// A title may have the key's name too: alone, or after a label such as "Sorted by:". A later row
// that has more headings wins over it.
std::optional<HeaderCandidate> find_csv_header(std::string_view text, const KeySchema& key) {
  std::optional<HeaderCandidate> best;
  std::size_t offset = 0;
  for (int line = 0; line <= max_title_lines && offset < text.size(); ++line) {
    for (const char separator : csv_separators) {
      std::optional<CsvRow> row = parse_csv_row(text.substr(offset), separator);
      const auto has_column = [&](const KeyAttribute& attribute) {
        return column_of(row->cells, attribute.name).has_value();
      };
      if (!row || !std::ranges::all_of(key.attributes, has_column)) continue;
      const auto headings = std::ranges::count_if(row->cells, is_heading);
      if (best && headings <= best->headings) continue;
      best = HeaderCandidate{offset, separator, *std::move(row), headings};
    }
    if (best && best->headings > 1) break;
    offset = text.find_first_not_of("\r\n", text.find_first_of("\r\n", offset));
  }
  return best;
}

std::vector<CsvColumn> csv_columns(const std::vector<std::string>& cells, const SeedTable& table,
                                   const SeedOptions& options, std::int64_t line) {
  std::vector<const KeyAttribute*> key_in_column(cells.size());
  for (const KeyAttribute& key : table.key_attributes) {
    const auto column = column_of(cells, key.name);
    if (!column) continue;
    // Two keys may differ only in case. The column then belongs to the one that is spelt as it is.
    if (key_in_column[*column] == nullptr || parse_csv_heading(cells[*column]).name == key.name) {
      key_in_column[*column] = &key;
    }
  }

  std::vector<CsvColumn> columns;
  columns.reserve(cells.size());
  std::set<std::string> names;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    // A flag that names the whole heading, such as "Size (M)", says that no type is part of it.
    const bool is_named_whole = options.column_types.contains(trimmed(cells[i]));
    auto [heading, type] =
        is_named_whole ? CsvHeading{trimmed(cells[i])} : parse_csv_heading(cells[i]);
    const auto flag = options.column_types.find(heading);
    if (flag != options.column_types.end()) type = flag->second;
    CsvColumn column{std::string(heading), type.value_or(ValueType::String)};
    if (const KeyAttribute* key = key_in_column[i]) {
      if (type && type != key->type && cells[i] != key->name) {
        throw BadLine(line, fmt::format("the key \"{}\" is of type {}, so its column cannot be {}",
                                        key->name, name_of(key->type), name_of(*type)));
      }
      column = {key->name, key->type};
    }
    if (!column.name.empty() && !names.insert(column.name).second) {
      throw BadLine(line, fmt::format("two columns have the heading \"{:.80}\"", column.name));
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace

CsvHeader read_csv_header(TextFile& file, const SeedTable& table, const SeedOptions& options) {
  const std::string_view text = file.ahead();
  std::optional<HeaderCandidate> found =
      find_csv_header(text.substr(0, max_header_search_bytes), table.key);
  if (!found) {
    std::vector<std::string_view> names;
    names.reserve(table.key.attributes.size());
    for (const KeyAttribute& attribute : table.key.attributes) names.emplace_back(attribute.name);
    throw BadLine(file.line(),
                  fmt::format("read as CSV, this has no header with the key of {}: \"{}\"",
                              table.name, fmt::join(names, "\" and \"")));
  }
  if (found->offset + found->row.bytes == max_header_search_bytes) {
    throw BadLine(file.line(found->offset), "the header is too long");
  }
  CsvHeader header{.separator = found->separator, .headings = std::move(found->row.cells)};
  header.columns = csv_columns(header.headings, table, options, file.line(found->offset));
  header.is_spaced = header.headings.size() > 1 &&
                     std::all_of(header.headings.begin() + 1, header.headings.end(),
                                 [](const std::string& cell) { return cell.starts_with(' '); });
  file.advance(found->offset + found->row.bytes);
  return header;
}

std::optional<ValueType> column_type_named(std::string_view name) {
  for (const auto& [type, spelling] : value_types.entries) {
    if (equals_ignoring_case(name, spelling)) return type;
  }
  return std::nullopt;
}

}  // namespace freshet::client
