#include "http/client.hpp"

#include <cstdio>

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "support/scratch_file.hpp"
#include "test_server.hpp"

namespace freshet::http {
namespace {

using namespace std::chrono_literals;
using doctest::Contains;

// A PEM file that holds a new key and a self-signed certificate for it.
class Identity {
 public:
  explicit Identity(const char* alternative_name) {
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_EC_gen("P-256"),
                                                                  EVP_PKEY_free);
    const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), X509_free);
    X509_set_version(certificate.get(), X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate.get()), -60);
    X509_gmtime_adj(X509_getm_notAfter(certificate.get()), 3600);
    X509_NAME* name = X509_NAME_new();
    X509_NAME_add_entry_by_txt(name, "O", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>("test"), -1, -1, 0);
    X509_set_subject_name(certificate.get(), name);
    X509_set_issuer_name(certificate.get(), name);
    X509_NAME_free(name);
    X509_set_pubkey(certificate.get(), key.get());
    X509_EXTENSION* names =
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, alternative_name);
    X509_add_ext(certificate.get(), names, -1);
    X509_EXTENSION_free(names);
    REQUIRE(X509_sign(certificate.get(), key.get(), EVP_sha256()) > 0);

    FILE* file = std::fopen(path.c_str(), "w");
    PEM_write_X509(file, certificate.get());
    PEM_write_PrivateKey(file, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    REQUIRE(std::fclose(file) == 0);
  }

  ServerOptions options() const { return {.tls_certificate_file = path, .tls_key_file = path}; }

  ScratchFile scratch;
  std::string path = scratch.path();
};

Url url_of(TestServer& server) { return Url::parse(server->url()).value(); }

const Request get(Verb::get, "/", 11);

TEST_CASE("the client exchanges large and small messages over IPv4, IPv6 and TLS") {
  const Identity identity("IP:127.0.0.1");
  for (const ServerOptions& options : {ServerOptions{}, {.host = "::1"}, identity.options()}) {
    TestServer server(options);
    Client client(url_of(server), {.ca_file = identity.path});
    const std::string large(3 << 20, 'x');
    CHECK(client.send({Verb::post, "/", 11, large}).body() == "POST / " + large);
    CHECK(client.send({Verb::head, "/", 11}).body().empty());
    const Response response = client.send(get);
    CHECK(header(response, "content-type") == "text/plain");
    CHECK(client.send({Verb::put, "/", 11, std::string(17 << 20, 'x')}).result_int() == 413);
    CHECK(client.send(get).result_int() == 200);
  }
}

TEST_CASE("the client trusts only a known certificate for the host it asked for") {
  const Identity identity("DNS:localhost");
  TestServer server(identity.options());
  Url by_name = url_of(server);
  by_name.host = "localhost";
  CHECK(Client(by_name, {.ca_file = identity.path}).send(get).result_int() == 200);
  CHECK_THROWS_WITH_AS(Client(by_name).send(get), Contains("self-signed"), TlsError);
  CHECK_THROWS_WITH_AS(Client(url_of(server), {.ca_file = identity.path}).send(get),
                       Contains("mismatch"), TlsError);
  CHECK_THROWS_WITH_AS(Client(by_name, {.ca_file = "/missing.pem"}).send(get),
                       Contains("/missing.pem"), TlsError);
  CHECK(Client(url_of(server), {.verify_certificate = false}).send(get).result_int() == 200);
}

TEST_CASE("a bad certificate or key stops the server with one line") {
  const Identity one("DNS:one");
  const Identity other("DNS:other");
  CHECK_THROWS_WITH(TestServer({.tls_certificate_file = one.path}),
                    "TLS needs both a certificate and its key");
  CHECK_THROWS_WITH(TestServer({.tls_certificate_file = "/missing.pem", .tls_key_file = one.path}),
                    "cannot use /missing.pem as a PEM certificate: No such file or directory");
  CHECK_THROWS_WITH(TestServer({.tls_certificate_file = one.path, .tls_key_file = other.path}),
                    Contains("key values mismatch"));
}

TEST_CASE("the client gives up on a silent server, and then starts afresh") {
  TestServer server;
  Client client(url_of(server), {.timeout = 500ms});
  CHECK_THROWS_WITH_AS(client.send({Verb::get, "/hold", 11}), Contains("timed out"), NetworkError);
  server.held()(ok("too late"));
  CHECK(client.send(get).body() == "GET / ");
}

TEST_CASE("the client sends nothing down a connection that the server has closed") {
  TestServer server;
  Client client(url_of(server));
  REQUIRE(client.send(get).result_int() == 200);
  server->stop();
  server.join();
  CHECK_THROWS_WITH_AS(client.send(get),
                       fmt::format("cannot reach {}: Connection refused", server->url()).c_str(),
                       NetworkError);
}

}  // namespace
}  // namespace freshet::http
