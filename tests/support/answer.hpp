#pragma once

#include <exception>
#include <utility>

#include <boost/asio/co_spawn.hpp>

#include "http/handler.hpp"

namespace freshet {

// Has a handler answer one request, with the calling thread as its I/O thread.
inline http::Response answer_from(http::Handler& handler, const http::Request& request) {
  const http::ByteBudget budget(http::Limits{}.max_bytes_in_flight);
  boost::asio::io_context context;
  http::Response response;
  boost::asio::co_spawn(context.get_executor(), handler.answer(request, budget),
                        [&](const std::exception_ptr& thrown, http::Response answer) {
                          if (thrown) std::rethrow_exception(thrown);
                          response = std::move(answer);
                        });
  context.run();
  return response;
}

}  // namespace freshet
