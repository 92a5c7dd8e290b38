#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/schema/transfer.hpp"
#include "engine/write/write_request.hpp"
#include "s3/object_reader.hpp"

// Turns the lines of an object into items. A blank row gives no item and no cells. These
// throw s3::BadContent for a line that cannot be parsed, which ends the object, and ApiError for an
// item that is only invalid. Either way, the reader has then passed that line if it could find its
// end.
namespace freshet::engine {

struct InputPut {
  Put put;
  std::optional<expression::Condition> condition;
};

// Passes lines that have nothing but spaces, and returns whether the object has more. Call it
// before reading each line.
bool skip_empty_lines(s3::ObjectReader& object);

// A line of an export. A bulk put's may have a condition, and must have no unknown member.
InputPut read_json_put(s3::ObjectReader& object, bool is_bulk_put);

std::vector<std::string> read_csv_cells(s3::ObjectReader& object, char delimiter);
// `keys` gives the types of the columns that are not text.
std::optional<InputPut> read_csv_put(s3::ObjectReader& object, const CsvFormat& format,
                                     const std::vector<KeyAttribute>& keys);

}  // namespace freshet::engine
