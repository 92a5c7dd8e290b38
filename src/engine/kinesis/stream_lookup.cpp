#include "engine/kinesis/stream_lookup.hpp"

#include "engine/format/kinesis_rows.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::engine {

ApiError kinesis_stream_not_found(const KinesisArn& arn) {
  return wording::kinesis::not_found(arn.name, arn.owner.account);
}

FoundTable find_holder(Context& context, const KinesisArn& arn) {
  std::optional<FoundTable> found = look_up(context, kinesis_rows::holder_of(arn));
  if (!found) throw kinesis_stream_not_found(arn);
  return *std::move(found);
}

FoundTable find_active_holder(Context& context, const KinesisArn& arn) {
  FoundTable found = find_holder(context, arn);
  if (status_of(*found.table, found.now) != Status::Active) throw kinesis_stream_not_found(arn);
  return found;
}

}  // namespace freshet::engine
