#include "auth/signing_key.hpp"

#include <array>
#include <map>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>

#include <fmt/format.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

namespace freshet::auth {

namespace {

// HMAC-SHA256 under one key. Setting it up costs several times as much as using it.
class Hmac {
 public:
  explicit Hmac(std::string_view key) {
    static EVP_MAC* const algorithm = EVP_MAC_fetch(nullptr, "HMAC", nullptr);
    std::string digest = "SHA256";
    const std::array parameters{
        OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest.data(), 0),
        OSSL_PARAM_construct_end()};
    if (algorithm != nullptr) context_.reset(EVP_MAC_CTX_new(algorithm));
    check(context_ &&
          EVP_MAC_init(context_.get(), bytes_of(key), key.size(), parameters.data()) == 1);
  }

  Bytes of(std::string_view message) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    check(EVP_MAC_init(context_.get(), nullptr, 0, nullptr) == 1 &&
          EVP_MAC_update(context_.get(), bytes_of(message), message.size()) == 1 &&
          EVP_MAC_final(context_.get(), digest.data(), nullptr, digest.size()) == 1);
    return {digest.begin(), digest.end()};
  }

 private:
  static void check(bool has_worked) {
    if (!has_worked) throw std::runtime_error("OpenSSL cannot compute an HMAC");
  }
  static const unsigned char* bytes_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
  }

  std::unique_ptr<EVP_MAC_CTX, void (*)(EVP_MAC_CTX*)> context_{nullptr, EVP_MAC_CTX_free};
};

Hmac derive_key(std::string_view secret, std::string_view scope) {
  Hmac key(fmt::format("AWS4{}", secret));
  for (const auto element : std::views::split(scope, '/')) {
    key = Hmac(key.of({element.begin(), element.end()}));
  }
  return key;
}

}  // namespace

Bytes sign_in_scope(std::string_view secret, std::string_view scope, std::string_view text) {
  // A client keeps its scope all day. But it may name any region, so the keys need a bound.
  constexpr std::size_t max_keys = 256;
  static thread_local std::map<std::pair<std::string, std::string>, Hmac> keys;

  std::pair<std::string, std::string> name(secret, scope);
  auto known = keys.find(name);
  if (known == keys.end()) {
    if (keys.size() == max_keys) keys.clear();
    known = keys.emplace(std::move(name), derive_key(secret, scope)).first;
  }
  return known->second.of(text);
}

}  // namespace freshet::auth
