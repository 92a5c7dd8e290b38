#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <sys/socket.h>
#include <unistd.h>

namespace freshet::http {

// A loopback client that sends exactly the bytes it is given.
class RawSocket {
 public:
  RawSocket() : descriptor_(socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval timeout{.tv_sec = 30};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  }
  explicit RawSocket(std::uint16_t port) : RawSocket() { REQUIRE(connect_to(port)); }
  RawSocket(const RawSocket&) = delete;
  RawSocket& operator=(const RawSocket&) = delete;
  ~RawSocket() { close(descriptor_); }

  bool connect_to(std::uint16_t port) const {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  }

  void send(std::string_view bytes) const {
    REQUIRE(::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
  }

  // All that arrives until it ends with `ending`.
  std::string read_through(std::string_view ending) const {
    std::string text;
    while (!text.ends_with(ending)) REQUIRE_MESSAGE(read_into(text), text);
    return text;
  }

  // Fails on a reset or a time-out.
  std::string read_to_end() const {
    std::string text;
    while (read_into(text)) {
    }
    return text;
  }

 private:
  bool read_into(std::string& text) const {
    std::string chunk(1 << 16, '\0');
    const ssize_t size = recv(descriptor_, chunk.data(), chunk.size(), 0);
    REQUIRE(size >= 0);
    text.append(chunk, 0, size);
    return size > 0;
  }

  int descriptor_;
};

}  // namespace freshet::http
