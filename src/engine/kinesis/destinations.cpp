// The methods of Kinesis that start, change and stop a table's feed.

#include "engine/catalog/named_table.hpp"
#include "engine/format/kinesis_rows.hpp"
#include "engine/format/layout.hpp"
#include "engine/kinesis/kinesis.hpp"
#include "model/wording/kinesis.hpp"

namespace freshet::engine {

namespace {

// Those that have been disabled stay listed, but a definition must not grow without end.
constexpr std::size_t max_listed_destinations = 20;

// `edit` gives the destination that it has changed. That reports `changing` while a control-plane
// delay lasts.
void change_destination(Context& context, const TableArn& arn, DestinationStatus changing,
                        const std::function<Destination&(Transaction&, Table&)>& edit) {
  with_named_members(context, arn, [&](Transaction& txn, Members& members) {
    check_takes_changes(members.front()->table(), txn.now());
    Destination& destination = edit(txn, members.front()->redefine());
    destination.changing = changing;
    destination.changing_until = context.delayed_until(txn.now());
    link_members(members);
    txn.commit();
    return true;
  });
}

Destination* destination_at(Table& table, const std::string& stream_arn) {
  const auto found = std::ranges::find(table.destinations, stream_arn, &Destination::stream_arn);
  return found == table.destinations.end() ? nullptr : &*found;
}

Destination& require_active(Destination* destination, Instant now, std::string_view operation) {
  if (destination != nullptr && destination->status_at(now) == DestinationStatus::Active)
    return *destination;
  throw wording::kinesis::destination_is_not_active(operation);
}

std::optional<TableId> undeleted_stream(Transaction& txn, const KinesisArn& arn) {
  const auto name = decode_if_present<Name>(txn.get(layout::name(kinesis_rows::holder_of(arn))));
  return name && !name->free_at ? std::optional(name->table) : std::nullopt;
}

}  // namespace

void Kinesis::enable_destination(const DestinationRequest& request) {
  using enum DestinationStatus;
  change_destination(
      context_, request.table, Enabling, [&](Transaction& txn, Table& table) -> Destination& {
        std::vector<Destination>& listed = table.destinations;
        for (const Destination& other : listed) {
          const DestinationStatus status = other.status_at(txn.now());
          if (status != Disabled && status != EnableFailed)
            throw wording::kinesis::destination_is_live();
        }
        std::erase_if(listed,
                      [&](const Destination& old) { return old.stream_arn == request.stream_arn; });
        if (listed.size() == max_listed_destinations) listed.pop_back();

        std::optional<TableId> stream;
        if (request.stream) stream = undeleted_stream(txn, *request.stream);
        return *listed.insert(listed.begin(), {request.stream_arn, stream ? Active : EnableFailed,
                                               request.precision, stream});
      });
}

void Kinesis::update_destination(const DestinationRequest& request) {
  change_destination(
      context_, request.table, DestinationStatus::Updating,
      [&](Transaction& txn, Table& table) -> Destination& {
        Destination* found = destination_at(table, request.stream_arn);
        if (found == nullptr)
          throw wording::kinesis::no_such_destination(request.stream_arn, table.arn.table.text());
        Destination& destination = require_active(found, txn.now(), "UPDATE");
        if (destination.precision == request.precision) {
          throw wording::kinesis::precision_unchanged(time_precisions.name_of(*request.precision),
                                                      table.id.text(), request.stream_arn);
        }
        destination.precision = request.precision;
        return destination;
      });
}

void Kinesis::disable_destination(const DestinationRequest& request) {
  change_destination(context_, request.table, DestinationStatus::Disabling,
                     [&](Transaction& txn, Table& table) -> Destination& {
                       Destination& destination = require_active(
                           destination_at(table, request.stream_arn), txn.now(), "DISABLE");
                       destination.status = DestinationStatus::Disabled;
                       destination.stream.reset();
                       return destination;
                     });
}

}  // namespace freshet::engine
