#include "cli/complaint.hpp"

#include "base/printable.hpp"

namespace freshet::cli {

std::string without_passwords(std::string text) {
  const std::size_t keyword = text.find("password");
  const std::size_t equals =
      text.find_first_not_of(' ', keyword + std::string_view("password").size());
  if (keyword != std::string::npos && equals != std::string::npos && text[equals] == '=') {
    text.replace(equals + 1, std::string::npos, "***");
  }
  // A URL's password may hold any character, so everything from the first colon to the last '@' is
  // masked. A colon before a space or after a quote belongs to prose or JSON, and does not count.
  const std::size_t end = text.rfind('@');
  for (std::size_t colon = text.find(':'); end != std::string::npos && colon < end;
       colon = text.find(':', colon + 1)) {
    if (text[colon + 1] == ' ' || (colon > 0 && text[colon - 1] == '"')) continue;
    return text.replace(colon + 1, end - colon - 1, "***");
  }
  return text;
}

std::string complaint(std::string_view message) {
  return "freshet: " + printable(without_passwords(std::string(message)));
}

}  // namespace freshet::cli
