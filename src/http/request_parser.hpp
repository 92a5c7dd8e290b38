#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <boost/beast/http/parser.hpp>

#include "http/byte_budget.hpp"
#include "http/limits.hpp"
#include "http/message.hpp"

namespace freshet::http {

// Beast's parser for one request, held to the server's limits. It charges the body to a share of
// the byte budget as it arrives.
class RequestParser final : public beast::http::request_parser<Request::body_type> {
 public:
  RequestParser(const Limits& limits, ByteBudget::Share& share);

  // Whether the client is waiting for "100 Continue". Call once the header has been parsed.
  bool expects_continue() const;

 private:
  void on_field_impl(Field field, beast::string_view name, beast::string_view value,
                     beast::error_code& error) override;
  void on_body_init_impl(const boost::optional<std::uint64_t>& length,
                         beast::error_code& error) override;
  std::size_t on_body_impl(beast::string_view piece, beast::error_code& error) override;
  std::size_t on_chunk_body_impl(std::uint64_t remaining, beast::string_view piece,
                                 beast::error_code& error) override;

  const Limits& limits_;
  ByteBudget::Share& share_;
  std::size_t field_count_ = 0;
  std::size_t field_bytes_ = 0;
};

// The refusal for an error in reading a request. Nullopt if the error is the connection's end.
std::optional<Refusal> refusal_for(const beast::error_code& error);

}  // namespace freshet::http
