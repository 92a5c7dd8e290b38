#include "auth/text_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string_view>

#include <boost/endian/conversion.hpp>
#include <boost/nowide/utf/convert.hpp>

namespace freshet::auth {
namespace {

constexpr std::size_t max_bytes = std::size_t{16} << 20;

std::string read_bytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string chunk(4096, '\0');
  while (file) {
    file.read(chunk.data(), std::ssize(chunk));
    bytes.append(chunk, 0, file.gcount());
    if (bytes.size() > max_bytes) throw std::runtime_error("it is larger than 16 MB");
  }
  if (!file.eof()) throw std::runtime_error(std::strerror(errno));
  return bytes;
}

template <boost::endian::order order>
std::string from_utf16(std::string_view bytes) {
  std::u16string units;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    units += boost::endian::endian_load<char16_t, 2, order>(
        reinterpret_cast<const unsigned char*>(bytes.data()));
  }
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

}  // namespace

std::string read_text_file(const std::string& path) {
  std::string text = read_bytes(path);
  if (text.starts_with("\xFF\xFE")) text = from_utf16<boost::endian::order::little>(text);
  if (text.starts_with("\xFE\xFF")) text = from_utf16<boost::endian::order::big>(text);
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

}  // namespace freshet::auth
