#include "http/request_parser.hpp"

#include <new>
#include <string>
#include <string_view>

#include <boost/beast/http/error.hpp>

namespace freshet::http {
namespace {

using ParseError = beast::http::error;

// Beast allocates for each field, so thousands of tiny ones take many times their size. A header
// with more fields than this is charged to the byte budget.
constexpr std::size_t max_free_fields = 100;

}  // namespace

RequestParser::RequestParser(const Limits& limits, ByteBudget::Share& share)
    : limits_(limits), share_(share) {
  header_limit(static_cast<std::uint32_t>(limits.max_header_bytes));
  body_limit(limits.max_body_bytes);
}

bool RequestParser::expects_continue() const {
  return get().version() == 11 && get().body().empty() &&
         beast::iequals(header(get(), "Expect"), "100-continue");
}

void RequestParser::on_field_impl(Field field, beast::string_view name, beast::string_view value,
                                  beast::error_code& error) try {
  // Beast 1.81 would add a chunked body's trailers to the headers.
  if (is_header_done()) return;

  field_bytes_ += name.size() + value.size() + std::string_view(": \r\n").size();
  if (get().target().size() + field_bytes_ > limits_.max_header_bytes) {
    // Beast 1.81 limits each piece of a header that arrives in pieces, but not their sum.
    error = ParseError::header_limit;
  } else if (field == Field::transfer_encoding && !beast::iequals(value, "chunked")) {
    // Beast would take a body in any other coding for the next request.
    error = ParseError::bad_transfer_encoding;
  } else if (++field_count_ > max_free_fields && !share_.grow_to(field_bytes_)) {
    error = ParseError::bad_alloc;
  } else {
    get().insert(field, name, value);
  }
} catch (const std::bad_alloc&) {
  error = ParseError::bad_alloc;
}

// Beast would reserve the declared length here, and so let a header alone take memory.
void RequestParser::on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                                      beast::error_code& /*error*/) {}

std::size_t RequestParser::on_body_impl(beast::string_view piece, beast::error_code& error) try {
  std::string& body = get().body();
  if (!share_.grow_to(body.size() + piece.size())) {
    error = ParseError::bad_alloc;
    return 0;
  }
  body.append(piece.data(), piece.size());
  return piece.size();
} catch (const std::bad_alloc&) {
  error = ParseError::bad_alloc;
  return 0;
}

std::size_t RequestParser::on_chunk_body_impl(std::uint64_t /*remaining*/, beast::string_view piece,
                                              beast::error_code& error) {
  return on_body_impl(piece, error);
}

std::optional<Refusal> refusal_for(const beast::error_code& error) {
  if (error.category() != make_error_code(ParseError::end_of_stream).category()) {
    return std::nullopt;
  }
  switch (static_cast<ParseError>(error.value())) {
    case ParseError::end_of_stream:
    case ParseError::partial_message:
      return std::nullopt;
    case ParseError::header_limit:
    // Only a header, a chunk's size line or the trailers can fill the read buffer.
    case ParseError::buffer_overflow:
      return Refusal::HeadersTooLarge;
    case ParseError::body_limit:
      return Refusal::BodyTooLarge;
    case ParseError::bad_alloc:
      return Refusal::Overloaded;
    default:
      return Refusal::Malformed;
  }
}

}  // namespace freshet::http
