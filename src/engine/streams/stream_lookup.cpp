#include "engine/streams/stream_lookup.hpp"

#include <fmt/format.h>

#include "engine/format/layout.hpp"

namespace freshet::engine {

std::optional<Stream> look_up_stream(Context& context, const Namespace& caller,
                                     const StreamArn& arn) {
  if (arn.owner != caller) return std::nullopt;
  return decode_if_present<Stream>(context.read({.keys = {layout::stream(arn)}}).values[0]);
}

Stream find_stream(Context& context, const Namespace& caller, const StreamArn& arn) {
  if (auto stream = look_up_stream(context, caller, arn)) return *std::move(stream);
  throw stream_not_found(arn);
}

ApiError stream_not_found(const StreamArn& arn) {
  return {ErrorCode::ResourceNotFound,
          fmt::format("Requested resource not found: Stream: {} not found", arn.text())};
}

ApiError stream_not_found() {
  return {ErrorCode::ResourceNotFound, "Requested resource not found: Stream does not exist"};
}

ApiError shard_not_found() {
  return {ErrorCode::ResourceNotFound, "Requested resource not found: Shard does not exist"};
}

}  // namespace freshet::engine
