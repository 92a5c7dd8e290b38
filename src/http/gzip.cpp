#include "http/gzip.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <boost/endian/conversion.hpp>
#include <libdeflate.h>

#include "base/ascii.hpp"

namespace freshet::http {
namespace {

// Clients are usually near, so time matters more than size.
constexpr int fastest_level = 1;

template <class Codec>
auto owned(Codec* codec, void (*release)(Codec*)) {
  if (codec == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Codec, void (*)(Codec*)>(codec, release);
}

// Whether a coding's parameters, such as ";q=0.0", rule it out.
bool has_zero_weight(std::string_view parameters) {
  const std::size_t equals = parameters.find('=');
  return equals != std::string_view::npos &&
         parameters.find_first_not_of("0. \t", equals + 1) == std::string_view::npos;
}

}  // namespace

std::string gzip(std::string_view plain) {
  thread_local const auto compressor =
      owned(libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
  std::string compressed(libdeflate_gzip_compress_bound(compressor.get(), plain.size()), '\0');
  compressed.resize(libdeflate_gzip_compress(compressor.get(), plain.data(), plain.size(),
                                             compressed.data(), compressed.size()));
  return compressed;
}

std::size_t gunzipped_size(std::string_view compressed) {
  constexpr std::size_t size_field = 4;
  if (compressed.size() < size_field) return 0;
  return boost::endian::load_little_u32(
      reinterpret_cast<const unsigned char*>(compressed.data() + compressed.size() - size_field));
}

std::optional<std::string> gunzip(std::string_view compressed, std::size_t max_bytes) {
  const std::size_t size = gunzipped_size(compressed);
  if (size > max_bytes) return std::nullopt;
  const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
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
  std::string_view codings = header(fields, "Accept-Encoding");
  while (!codings.empty()) {
    const std::string_view coding = codings.substr(0, codings.find(','));
    const std::string_view name = coding.substr(0, coding.find(';'));
    if (equals_ignoring_case(trimmed(name), "gzip")) {
      return !has_zero_weight(coding.substr(name.size()));
    }
    codings.remove_prefix(std::min(coding.size() + 1, codings.size()));
  }
  return false;
}

}  // namespace freshet::http
