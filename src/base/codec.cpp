#include "base/codec.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <stdexcept>

#include <boost/algorithm/hex.hpp>
#include <libdeflate.h>
#include <openssl/evp.h>

#include "base/ascii.hpp"

namespace freshet {
namespace {

unsigned char* raw(std::string& bytes) { return reinterpret_cast<unsigned char*>(bytes.data()); }
const unsigned char* raw(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

bool is_base64_digit(char c) { return is_alphanumeric(c) || c == '+' || c == '/'; }

Bytes digest_of(std::string_view bytes, const EVP_MD* algorithm) {
  Bytes digest(EVP_MD_get_size(algorithm), '\0');
  if (EVP_Digest(bytes.data(), bytes.size(), raw(digest), nullptr, algorithm, nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute a digest");
  }
  return digest;
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  std::string hex(bytes.size() * 2, '\0');
  boost::algorithm::hex_lower(bytes.begin(), bytes.end(), hex.begin());
  return hex;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(raw(text), raw(bytes), static_cast<int>(bytes.size()));
  return text;
}

std::optional<Bytes> from_base64(std::string_view text) {
  // OpenSSL skips white space and takes padding anywhere, so the shape is checked here.
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  const std::size_t padding = text.size() - digits.size();
  if (text.size() % 4 != 0 || padding > 2 || !std::ranges::all_of(digits, is_base64_digit)) {
    return std::nullopt;
  }
  Bytes bytes(text.size() / 4 * 3, '\0');
  EVP_DecodeBlock(raw(bytes), raw(text), static_cast<int>(text.size()));
  bytes.resize(bytes.size() - padding);
  return bytes;
}

std::uint32_t crc32_of(std::string_view bytes, std::uint32_t so_far) {
  // Given a null pointer, libdeflate would start again.
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

Bytes sha256_of(std::string_view bytes) {
  // Otherwise OpenSSL would look the algorithm up at every call, under a lock.
  static const EVP_MD* const sha256 = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  return digest_of(bytes, sha256);
}

Bytes md5_of(std::string_view bytes) {
  static const EVP_MD* const md5 = EVP_MD_fetch(nullptr, "MD5", nullptr);
  return digest_of(bytes, md5);
}

Bytes gzip(std::string_view plain) {
  // The reader is usually on the same machine or network, so time matters more than size.
  constexpr int fastest_level = 1;
  thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
      compressor(libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  Bytes compressed(libdeflate_gzip_compress_bound(compressor.get(), plain.size()), '\0');
  compressed.resize(libdeflate_gzip_compress(compressor.get(), plain.data(), plain.size(),
                                             compressed.data(), compressed.size()));
  return compressed;
}

}  // namespace freshet
