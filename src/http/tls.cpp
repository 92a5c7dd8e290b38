#include "http/tls.hpp"

#include <cstring>
#include <map>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include "base/mutex.hpp"

namespace freshet::http {
namespace {

using TlsContext = boost::asio::ssl::context;

TlsContext new_context(TlsContext::method method) {
  TlsContext context(method);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  return context;
}

// The first error in OpenSSL's queue is the specific one.
[[noreturn]] void throw_unusable(std::string_view what, const std::string& file) {
  const unsigned long code = ERR_peek_error();
  const char* reason =
      ERR_SYSTEM_ERROR(code) ? std::strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
  ERR_clear_error();
  throw std::runtime_error(fmt::format("cannot use {} as {}: {}", file, what,
                                       reason == nullptr ? "unknown fault" : reason));
}

TlsContext new_client_context(const ClientOptions& options) {
  TlsContext context = new_context(TlsContext::tls_client);
  if (!options.verify_certificate) return context;
  context.set_verify_mode(TlsContext::verify_peer);
  if (options.ca_file.empty()) {
    context.set_default_verify_paths();
  } else if (SSL_CTX_load_verify_file(context.native_handle(), options.ca_file.c_str()) != 1) {
    throw TlsError(fmt::format("cannot read PEM certificates from {}", options.ca_file));
  }
  return context;
}

}  // namespace

TlsContext server_tls_context(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context = new_context(TlsContext::tls_server);
  SSL_CTX* native = context.native_handle();
  // OpenSSL would otherwise stop and ask the terminal for a pass phrase.
  SSL_CTX_set_default_passwd_cb(native, [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(native, certificate_file.c_str()) != 1) {
    throw_unusable("a PEM certificate", certificate_file);
  }
  if (SSL_CTX_use_PrivateKey_file(native, key_file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(native) != 1) {
    throw_unusable("the certificate's unencrypted PEM key", key_file);
  }
  return context;
}

// Clients share their contexts, since loading the system's certificates takes far longer than a
// handshake.
TlsContext& client_tls_context(const ClientOptions& options) {
  static struct {
    Mutex mutex;
    std::map<std::pair<bool, std::string>, TlsContext> contexts GUARDED_BY(mutex);
  } cache;
  const Lock lock(cache.mutex);
  const std::pair key(options.verify_certificate, options.ca_file);
  if (!cache.contexts.contains(key)) cache.contexts.emplace(key, new_client_context(options));
  return cache.contexts.at(key);
}

}  // namespace freshet::http
