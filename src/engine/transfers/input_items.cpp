#include "engine/transfers/input_items.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/nowide/utf/convert.hpp>
#include <fmt/format.h>

#include "base/csv.hpp"
#include "expression/parse.hpp"
#include "model/value_json.hpp"

namespace freshet::engine {
namespace {

using expression::names_parameter;
using expression::values_parameter;

constexpr std::string_view condition_parameter = "ConditionExpression";
constexpr std::array<std::string_view, 4> bulk_put_members{"Item", condition_parameter,
                                                           names_parameter, values_parameter};

// Twice as many columns as a spreadsheet can have.
constexpr std::size_t max_cells_in_row = 32'768;

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r") == std::string_view::npos;
}

// Widens the window until it has more than spaces and tabs, or the object ends.
std::size_t leading_spaces(s3::ObjectReader& object) {
  std::size_t count = 0;
  do {
    count = std::min(object.window().find_first_not_of(" \t", count), object.window().size());
  } while (count == object.window().size() && object.widen());
  return count;
}

std::string read_line(s3::ObjectReader& object) {
  std::size_t end = 0;
  while ((end = object.window().find('\n')) == std::string_view::npos && object.widen()) {
  }
  std::string line(object.window().substr(0, end));
  object.advance(std::ssize(line));
  return line;
}

JsonDocument parse_line(const std::string& line) try {
  return JsonDocument(line);
} catch (const JsonError&) {
  throw s3::BadContent("the line is not JSON; check the input's format and compression");
}

std::optional<JsonView> member_of(JsonView line, std::string_view name, JsonKind kind) {
  const std::optional<JsonView> member = line.find(name);
  if (member && !member->is(kind))
    throw validation_error(fmt::format("{} has the wrong type", name));
  return member;
}

std::optional<expression::Condition> condition_in(JsonView line) {
  for (const JsonView member : line) {
    if (std::ranges::count(bulk_put_members, member.key()) != 0) continue;
    throw s3::BadContent(fmt::format("the line has the unknown member '{:.100}'", member.key()));
  }
  expression::Placeholders placeholders(member_of(line, names_parameter, JsonKind::Object),
                                        member_of(line, values_parameter, JsonKind::Object));
  std::optional<expression::Condition> condition;
  if (const auto text = member_of(line, condition_parameter, JsonKind::String)) {
    condition = expression::parse_condition(condition_parameter, text->text(), placeholders);
  }
  placeholders.check_all_used();
  return condition;
}

// The conversion replaces whatever is not UTF-8.
bool is_utf8(const std::string& text) {
  return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size()) == text;
}

}  // namespace

bool skip_empty_lines(s3::ObjectReader& object) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const std::int64_t start = object.offset();
  while (std::cmp_less_equal(object.offset() - start, s3::ObjectReader::max_window_bytes)) {
    // Spaces are passed only with their line, since they may begin a row's first cell.
    const std::size_t spaces = leading_spaces(object);
    const std::string_view text = object.window();
    if (spaces == text.size()) {
      object.advance(std::ssize(text));
      return false;
    }
    const std::string_view blank = text.substr(0, text.find_first_not_of(" \t\r\n", spaces));
    const std::size_t last_break = blank.find_last_of("\r\n");
    std::size_t skipped = last_break == std::string_view::npos ? 0 : last_break + 1;
    // Files that were joined may each have begun with one.
    if (text.starts_with(byte_order_mark)) skipped = byte_order_mark.size();
    if (skipped == 0) return true;
    object.advance(static_cast<std::int64_t>(skipped));
  }
  throw s3::BadContent("it has megabytes of empty lines");
}

InputPut read_json_put(s3::ObjectReader& object, bool is_bulk_put) {
  const std::string text = read_line(object);
  const JsonDocument document = parse_line(text);
  const JsonView line = document.root();
  if (!line.is(JsonKind::Object)) throw s3::BadContent("the line is not a JSON object");
  std::optional<expression::Condition> condition;
  if (is_bulk_put) condition = condition_in(line);
  const std::optional<JsonView> item = member_of(line, "Item", JsonKind::Object);
  if (!item) throw validation_error(R"(The line has no member "Item")");
  Put put(read_item(*item));
  return {std::move(put), std::move(condition)};
}

std::vector<std::string> read_csv_cells(s3::ObjectReader& object, char delimiter) {
  // A row that reaches the window's end, or a quote that is still open there, may go on past it.
  std::optional<CsvRow> row;
  do {
    row = parse_csv_row(object.window(), delimiter, max_cells_in_row + 1);
  } while ((!row || row->bytes == object.window().size()) && object.widen());
  if (!row) throw s3::BadContent("a quote is never closed, or has text after it");
  object.advance(static_cast<std::int64_t>(row->bytes));
  if (row->cells.size() > max_cells_in_row) {
    throw s3::BadContent(fmt::format("a row has more than {} cells", max_cells_in_row));
  }
  if (std::ranges::all_of(row->cells, is_blank)) return {};
  return std::move(row->cells);
}

std::optional<InputPut> read_csv_put(s3::ObjectReader& object, const CsvFormat& format,
                                     const std::vector<KeyAttribute>& keys) {
  const std::vector<std::string> cells = read_csv_cells(object, format.delimiter.at(0));
  if (cells.empty()) return std::nullopt;
  if (cells.size() != format.header.size()) {
    throw validation_error(fmt::format("The row has {} cells, but the header has {}", cells.size(),
                                       format.header.size()));
  }
  // Going by way of JSON gives a cell all the checks that a request's value gets.
  const JsonDocument typed(json_object([&](JsonWriter& out) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string& name = format.header[i];
      if (cells[i].empty()) continue;
      if (name.empty())
        throw validation_error(fmt::format("The header gives column {} no name", i + 1));
      if (!is_utf8(cells[i]) || !is_utf8(name)) throw validation_error("The text is not UTF-8");
      const auto key = std::ranges::find(keys, name, &KeyAttribute::name);
      const ValueType type = key == keys.end() ? ValueType::String : key->type;
      out.object(name, [&] { out.string(name_of(type), cells[i]); });
    }
  }));
  return InputPut{Put(read_item(typed.root()))};
}

}  // namespace freshet::engine
