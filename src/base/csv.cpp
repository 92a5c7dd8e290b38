#include "base/csv.hpp"

#include <boost/spirit/home/x3.hpp>

namespace freshet {

std::optional<CsvRow> parse_csv_row(std::string_view text, char separator, std::size_t max_cells) {
  namespace x3 = boost::spirit::x3;
  using x3::char_;
  using x3::lit;

  CsvRow row;
  const auto keep = [&](auto& match) {
    if (row.cells.size() < max_cells) row.cells.push_back(std::move(x3::_attr(match)));
  };
  const auto padding = *(lit(' ') - separator);
  const auto opening = padding >> '"';
  const auto closing = '"' >> padding;
  const auto quoted = x3::rule<struct Quoted, std::string>() =
      opening >> *(~char_('"') | ('"' >> char_('"'))) >> closing;
  const auto bare = x3::rule<struct Bare, std::string>() =
      !opening >> x3::raw[*(char_ - separator - '\r' - '\n')];
  const auto cells = ((quoted[keep] | bare[keep]) % separator) >> (x3::eol | x3::eoi);

  const char* at = text.data();
  if (!x3::parse(at, text.data() + text.size(), cells)) return std::nullopt;
  row.bytes = at - text.data();
  return row;
}

}  // namespace freshet
