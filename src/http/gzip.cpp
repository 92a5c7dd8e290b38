#include "http/gzip.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <boost/beast/http/rfc7230.hpp>
#include <boost/endian/conversion.hpp>
#include <libdeflate.h>

#include "base/ascii.hpp"

namespace freshet::http {
namespace {

// A weight such as "q=0.0" rules a coding out.
bool has_zero_weight(const beast::http::param_list& parameters) {
  return std::ranges::any_of(parameters, [](const auto& parameter) {
    return beast::iequals(parameter.first, "q") && parse_whole<double>(parameter.second) == 0.0;
  });
}

}  // namespace

std::size_t gunzipped_size(std::string_view compressed) {
  constexpr std::size_t size_field = 4;
  if (compressed.size() < size_field) return 0;
  return boost::endian::load_little_u32(
      reinterpret_cast<const unsigned char*>(compressed.data() + compressed.size() - size_field));
}

std::optional<std::string> gunzip(std::string_view compressed, std::size_t max_bytes) {
  const std::size_t size = gunzipped_size(compressed);
  if (size > max_bytes) return std::nullopt;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  std::string plain(size, '\0');
  std::size_t consumed = 0;
  const libdeflate_result result =
      libdeflate_gzip_decompress_ex(decompressor.get(), compressed.data(), compressed.size(),
                                    plain.data(), plain.size(), &consumed, nullptr);
  if (result != LIBDEFLATE_SUCCESS || consumed != compressed.size()) return std::nullopt;
  return plain;
}

bool is_gzipped(const Fields& fields) {
  return equals_ignoring_case(header(fields, "Content-Encoding"), "gzip");
}

bool accepts_gzip(const Fields& fields) {
  beast::http::ext_list codings(header(fields, "Accept-Encoding"));
  const auto coding = codings.find("gzip");
  return coding != codings.end() && !has_zero_weight(coding->second);
}

}  // namespace freshet::http
