#include "base/csv.hpp"

#include <boost/spirit/home/x3.hpp>

namespace freshet {

std::optional<CsvRow> parse_csv_row(std::string_view text, char separator) {
  namespace x3 = boost::spirit::x3;
  using x3::char_;
  using x3::lit;

  const auto opening = *lit(' ') >> '"';
  const auto closing = '"' >> *lit(' ');
  const auto quoted = x3::rule<struct Quoted, std::string>() =
      opening >> *(~char_('"') | ('"' >> char_('"'))) >> closing;
  const auto bare = x3::rule<struct Bare, std::string>() =
      !opening >> x3::raw[*(char_ - separator - '\r' - '\n')];
  const auto cells = ((quoted | bare) % separator) >> (x3::eol | x3::eoi);

  CsvRow row;
  const char* at = text.data();
  if (!x3::parse(at, text.data() + text.size(), cells, row.cells)) return std::nullopt;
  row.bytes = at - text.data();
  return row;
}

}  // namespace freshet
