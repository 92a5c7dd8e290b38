#include <csignal>
#include <list>

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include "base/codec.hpp"
#include "captured_log.hpp"
#include "http/byte_budget.hpp"
#include "http/gzip.hpp"
#include "raw_socket.hpp"
#include "test_server.hpp"

namespace freshet::http {
namespace {

using namespace std::chrono_literals;
using doctest::Contains;

std::string post_head(std::string_view target, std::size_t size, std::string_view headers = "") {
  return fmt::format("POST {} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n", target, headers, size);
}

std::string post(std::string_view target, const std::string& body, std::string_view headers = "") {
  return post_head(target, body.size(), headers) + body;
}

// For exchanges that the server ends by closing.
std::string answer_to(TestServer& server, std::string_view request) {
  const RawSocket client(server->port());
  client.send(request);
  return client.read_to_end();
}

constexpr std::string_view closing = "Connection: close\r\n";

TEST_CASE("a response carries its status, date, type, length and headers") {
  TestServer server;
  std::string response = answer_to(server, post("/a?b", "hi", "ECHO: x\r\nConnection: close\r\n"));
  const std::size_t date = response.find("Date: ") + 6;
  std::tm sent{};
  REQUIRE(strptime(&response[date], "%a, %d %b %Y %H:%M:%S GMT", &sent) == &response[date + 29]);
  CHECK(std::abs(timegm(&sent) - std::time(nullptr)) < 60);
  CHECK(response.erase(date, 29) ==
        "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nEcho: x\r\nDate: \r\n"
        "Content-Length: 12\r\nConnection: close\r\n\r\nPOST /a?b hi");
}

TEST_CASE("HEAD gets the length without the body, and 204 gets neither") {
  TestServer server;
  const std::string head = answer_to(server, "HEAD / HTTP/1.0\r\n\r\n");
  CHECK(head.find("Content-Length: 7\r\n") != std::string::npos);
  CHECK(head.ends_with("\r\n\r\n"));

  const RawSocket client(server->port());
  client.send("GET /hold HTTP/1.0\r\n\r\n");
  server.held()({Status::no_content, 11, "ignored"});
  CHECK(client.read_to_end().ends_with("GMT\r\nConnection: close\r\n\r\n"));
}

TEST_CASE("HTTP/1.0 stays open only if it asks to") {
  TestServer server;
  const RawSocket client(server->port());
  client.send("GET /1 HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");
  client.read_through("Connection: keep-alive\r\n\r\nGET /1 ");
  client.send("GET /2 HTTP/1.0\r\n\r\n");
  CHECK(client.read_to_end().ends_with("Connection: close\r\n\r\nGET /2 "));
}

TEST_CASE("pipelined requests are answered in order, whichever thread answers") {
  TestServer server;
  const RawSocket client(server->port());
  client.send(post("/hold", "") + post("/second", "") + post("/last", "x", closing));
  server.held()(ok("first"));
  const std::string all = client.read_to_end();
  CHECK(all.find("first") < all.find("POST /second"));
  CHECK(all.find("POST /second") < all.find("POST /last x"));
  CHECK(all.ends_with("POST /last x"));
}

TEST_CASE("empty lines between requests are skipped") {
  TestServer server;
  const RawSocket client(server->port());
  client.send("\r\n" + post("/", "1") + "\r\n");
  client.read_through("POST / 1");
  client.send("\n" + post("/", "2", closing));
  CHECK(client.read_to_end().ends_with("POST / 2"));
}

TEST_CASE("a chunk's size line or trailer is held to the limit on headers") {
  TestServer server({.limits = {.max_header_bytes = 200}});
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string endless(300, 'x');
  CHECK(answer_to(server, chunked + "1;" + endless).starts_with("HTTP/1.1 431"));
  CHECK(answer_to(server, chunked + "0\r\nA: " + endless).starts_with("HTTP/1.1 431"));
}

TEST_CASE("each of many connections on several threads gets its own answer") {
  TestServer server({.threads = 3});
  std::list<RawSocket> clients;
  std::vector<Responder> responders;
  for (int i = 0; i < 30; ++i) {
    clients.emplace_back(server->port()).send(post("/hold", "", closing));
    responders.push_back(server.held());
  }
  for (int i = 0; const Responder& respond : responders) respond(ok(fmt::format("<{}>", i++)));
  for (int i = 0; const RawSocket& client : clients) {
    CHECK(client.read_to_end().ends_with(fmt::format("<{}>", i++)));
  }
}

TEST_CASE("Expect: 100-continue is invited, unless the body would be refused") {
  TestServer server({.limits = {.max_body_bytes = 10}});
  const RawSocket client(server->port());
  client.send(post_head("/", 10, "Expect: 100-Continue\r\n"));
  CHECK(client.read_through("\r\n\r\n") == "HTTP/1.1 100 Continue\r\n\r\n");
  client.send("0123456789");
  client.read_through("POST / 0123456789");
  CHECK(answer_to(server, post_head("/", 11, "Expect: 100-continue\r\n"))
            .starts_with("HTTP/1.1 413"));
}

TEST_CASE("a client that sends all of a refused request before reading still gets the refusal") {
  TestServer server;
  const std::string huge(17 << 20, 'x');
  CHECK(answer_to(server, post("/", huge)).starts_with("HTTP/1.1 413"));
  CHECK(answer_to(server, "GET /" + huge).starts_with("HTTP/1.1 431"));
  CHECK(answer_to(server, "\x16\x03" + huge).starts_with("HTTP/1.1 400"));
}

TEST_CASE("large requests are refused while others fill the budget, and small ones are not") {
  TestServer server({.limits = {.max_bytes_in_flight = 1 << 20}});
  const std::string large(1 << 20, 'x');
  const RawSocket holder(server->port());
  holder.send(post("/hold", large, closing));
  const Responder respond = server.held();

  CHECK(answer_to(server, post("/", large)).ends_with("overloaded"));
  CHECK(answer_to(server, post("/", gzip(large), "Content-Encoding: gzip\r\n"))
            .ends_with("overloaded"));
  CHECK(answer_to(server, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n100000\r\n" + large)
            .ends_with("overloaded"));
  CHECK(answer_to(server, post("/", "small", closing)).ends_with("small"));

  respond({});
  holder.read_to_end();
  CHECK(answer_to(server, post("/", large, closing)).ends_with(large));
}

TEST_CASE("bodies that are declared but not sent keep nobody out") {
  TestServer server({.limits = {.max_bytes_in_flight = 1 << 20}});
  std::list<RawSocket> stalled;
  for (const int kilobytes : {512, 512, 64, 64, 64, 64}) {
    const RawSocket& client = stalled.emplace_back(server->port());
    client.send(post_head("/", kilobytes << 10, "Expect: 100-continue\r\n"));
    client.read_through("Continue\r\n\r\n");
    client.send("{");
  }
  for (const std::string& body : {std::string("small"), std::string(900 << 10, 'x')}) {
    CHECK(answer_to(server, post("/", body, closing)).ends_with(body));
  }
}

TEST_CASE("a half-received body that finds no room leaves its own to the others") {
  ByteBudget budget(1 << 20);
  ByteBudget::Share first(budget);
  ByteBudget::Share second(budget);
  REQUIRE(first.grow_to(512 << 10));
  REQUIRE(second.grow_to(512 << 10));
  CHECK_FALSE(first.grow_to(513 << 10));
  CHECK(second.grow_to(1 << 20));
  first.release();
  CHECK_FALSE(first.grow_to(65 << 10));
}

TEST_CASE("a connection beyond the limit is refused, and one is admitted after another ends") {
  TestServer server({.limits = {.max_connections = 2}});
  const RawSocket silent(server->port());
  const RawSocket admitted(server->port());
  admitted.send(post("/", "1"));
  admitted.read_through("POST / 1");
  CHECK(answer_to(server, post("/", "2")).ends_with("overloaded"));

  admitted.send(post("/", "", closing));
  admitted.read_to_end();
  const auto deadline = std::chrono::steady_clock::now() + 30s;
  while (!answer_to(server, post("/", "3", closing)).ends_with("POST / 3")) {
    REQUIRE(std::chrono::steady_clock::now() < deadline);
  }
}

TEST_CASE("a silent or stalled client is dropped, but never one that waits for the handler") {
  TestServer server({.limits = {.idle_timeout = 400ms, .slow_client_timeout = 400ms}});
  const RawSocket waiting(server->port());
  waiting.send(post("/hold", ""));
  const Responder respond = server.held();
  const RawSocket silent(server->port());
  CHECK(answer_to(server, post_head("/", 5) + "12").empty());
  CHECK(silent.read_to_end().empty());
  respond(ok("late"));
  CHECK(waiting.read_to_end().ends_with("late"));
}

TEST_CASE("stopping closes idle connections and finishes the requests that have begun") {
  TestServer server({.threads = 2});
  const RawSocket idle(server->port());
  const RawSocket sending(server->port());
  sending.send(post_head("/", 4, "Expect: 100-continue\r\n"));
  sending.read_through("Continue\r\n\r\n");
  const RawSocket waiting(server->port());
  waiting.send(post("/hold", ""));
  const Responder respond = server.held();

  SUBCASE("by stop()") { server->stop(); }
  SUBCASE("by SIGTERM") { std::raise(SIGTERM); }
  CHECK(idle.read_to_end().empty());
  CHECK_FALSE(RawSocket().connect_to(server->port()));
  sending.send("body");
  CHECK(sending.read_to_end().ends_with("POST / body"));
  respond(ok("done"));
  CHECK(waiting.read_to_end().ends_with("Connection: close\r\n\r\ndone"));
  server.join();
}

TEST_CASE("an answer to a client that has left is dropped") {
  TestServer server;
  RawSocket(server->port()).send(post("/hold", ""));
  server.held()(ok(std::string(8 << 20, 'x')));
  CHECK(answer_to(server, post("/", "next", closing)).ends_with("next"));
}

// UBSan, which is built together with ASan, needs a descriptor to check a virtual call.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE("with no descriptor left the server warns, and accepts once there is one") {
  CapturedLog captured;
  TestServer server;
  const RawSocket client;
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit none{0, usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &none) == 0);
  CHECK(client.connect_to(server->port()));
  CHECK(captured.next_line().ends_with("new connections must wait: Too many open files"));
  setrlimit(RLIMIT_NOFILE, &usual);
  client.send(post("/", "served", closing));
  CHECK(client.read_to_end().ends_with("served"));
}
#endif

TEST_CASE("a server that cannot listen says why") {
  EchoHandler handler;
  TestServer first;
  CHECK_THROWS_WITH(
      Server({.port = first->port()}, handler),
      fmt::format("cannot listen on 127.0.0.1 port {}: Address already in use", first->port())
          .c_str());
  CHECK_THROWS_WITH(Server({.host = "no such host"}, handler), Contains("'no such host'"));
}

TEST_CASE("loopback hosts are told from others") {
  for (const char* host : {"127.0.0.1", "127.8.0.1", "::1", "[::1]", "localhost"}) {
    CHECK(binds_to_loopback(host));
  }
  for (const char* host : {"0.0.0.0", "::"}) CHECK_FALSE(binds_to_loopback(host));
}

}  // namespace
}  // namespace freshet::http
