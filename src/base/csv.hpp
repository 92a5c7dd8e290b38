#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace freshet {

struct CsvRow {
  std::vector<std::string> cells;
  // How much of the text the row took, with its line break.
  std::size_t bytes = 0;
};

// Reads the text's first row, as in RFC 4180 but with any line break, and with spaces allowed
// around a quoted cell. Nullopt if a quote is never closed, or if text follows the one that closes
// a cell. Cells past `max_cells` are passed over.
std::optional<CsvRow> parse_csv_row(std::string_view text, char separator,
                                    std::size_t max_cells = SIZE_MAX);

}  // namespace freshet
