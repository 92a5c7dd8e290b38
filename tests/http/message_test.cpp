#include "http/message.hpp"

#include <ostream>
#include <string>

#include <doctest/doctest.h>

#include "base/codec.hpp"
#include "http/gzip.hpp"
#include "http/url.hpp"

namespace freshet::http {
namespace {

TEST_CASE("a header's value cannot start another header") {
  Fields fields;
  fields.insert("A", "1\r\nB: 2");
  fields.insert("a", "");
  replace_line_breaks(fields);
  CHECK(header(fields, "a") == "1  B: 2");
  CHECK_FALSE(find_header(fields, "B"));
  CHECK(fields.count("A") == 2);
}

TEST_CASE("a target divides into path and query") {
  const Request with(Verb::get, "/a?b=?c", 11);
  const Request without(Verb::get, "/a", 11);
  CHECK(path(with) == "/a");
  CHECK(query(with) == "b=?c");
  CHECK(path(without) == "/a");
  CHECK(query(without).empty());
}

TEST_CASE("gzip inflates only whole, honest data within the limit") {
  const std::string plain(100'000, 'a');
  const std::string compressed = gzip(plain);
  CHECK(compressed.size() < 1000);
  CHECK(gunzip(compressed, plain.size()) == plain);
  CHECK(gunzip(gzip(""), 0) == "");
  CHECK_FALSE(gunzip(compressed, plain.size() - 1));
  CHECK_FALSE(gunzip(compressed.substr(1), plain.size()));
  CHECK_FALSE(gunzip(compressed + compressed, 2 * plain.size()));
  CHECK_FALSE(gunzip("", 10));
  const std::string understated =
      compressed.substr(0, compressed.size() - 2) + std::string(2, '\0');
  CHECK_FALSE(gunzip(understated, plain.size()));
}

TEST_CASE("Accept-Encoding allows gzip unless it is absent or weighted zero") {
  const auto accepts = [](std::string_view value) {
    Fields fields;
    fields.insert("accept-encoding", value);
    return accepts_gzip(fields);
  };
  for (const char* value : {"gzip", "br, GZIP", "gzip;q=0.5, br;q=0"}) CHECK(accepts(value));
  for (const char* value : {"", "identity", "notgzip", "gzip; q=0.0"}) CHECK_FALSE(accepts(value));
}

TEST_CASE("URLs parse into their parts") {
  CHECK(Url::parse("http://Example.test") == Url{false, "example.test", 80, "/"});
  CHECK(Url::parse("HTTPS://my_host?x#y") == Url{true, "my_host", 443, "/?x"});
  CHECK(Url::parse("http://[::1]:8000/a/b") == Url{false, "::1", 8000, "/a/b"});
  CHECK(Url::parse("http://127.0.0.1:1/a|b?c[]={}") == Url{false, "127.0.0.1", 1, "/a|b?c[]={}"});
  CHECK(Url::parse("http://[::1]:8000/a")->origin() == "http://[::1]:8000");
  CHECK(Url::parse("https://a:443/")->authority() == "a");
  for (const char* bad : {"", "localhost:8000", "ftp://a", "http://", "http://:80", "http://a:",
                          "http://a:0", "http://a:65536", "http://a:8x", "http://u:p@a",
                          "http://u@a", "http://[::1", "http://[::1]x", "http://*.a",
                          "http://a:99999", "http:a//b", "http://a/b c", "http://a/\r\nX: y"}) {
    CHECK_MESSAGE(!Url::parse(bad), std::string(bad));
  }
}

TEST_CASE("percent escapes go both ways") {
  CHECK(percent_encoded("a b/é~", "/") == "a%20b/%C3%A9~");
  CHECK(percent_decoded("a%20b+%c3%A9") == "a b+é");
  CHECK(percent_decoded("%zz%4") == "%zz%4");
}

}  // namespace
}  // namespace freshet::http
