#include "engine/format/catalog_rows.hpp"

#include <type_traits>

#include <nlohmann/json.hpp>

#include "engine/format/transfer_row.hpp"
#include "storage/errors.hpp"

template <>
struct nlohmann::adl_serializer<freshet::Instant> {
  static void to_json(json& out, freshet::Instant instant) { out = freshet::micros_of(instant); }
  static void from_json(const json& in, freshet::Instant& instant) {
    instant = freshet::instant_at(in.get<std::int64_t>());
  }
};

template <>
struct nlohmann::adl_serializer<freshet::Duration> {
  static void to_json(json& out, freshet::Duration duration) { out = duration.count(); }
  static void from_json(const json& in, freshet::Duration& duration) {
    duration = freshet::Duration(in.get<std::int64_t>());
  }
};

// nlohmann/json looks for these functions beside their types, and not in an unnamed namespace.
// NOLINTBEGIN(misc-use-anonymous-namespace)

// An enum is stored by its name. Unlike nlohmann's own macro, this refuses a name that is unknown.
#define STORED_BY_NAME(Enum, names)                                                \
  static void to_json(json& out, Enum value) { out = (names).name_of(value); }     \
  static void from_json(const json& in, std::add_lvalue_reference_t<Enum> value) { \
    value = (names).find(in.get<std::string>()).value();                           \
  }

// Like nlohmann's NLOHMANN_DEFINE_TYPE macros, but with support for optional members.
#define WRITE_MEMBER(name) write_member(out, #name, row.name);
#define READ_MEMBER(name) read_member(in.get_ref<const json::object_t&>(), #name, row.name);
#define STORED_MEMBERS(Row, ...)                                                \
  static void to_json(json& out, const Row& row) {                              \
    out = json::object();                                                       \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WRITE_MEMBER, __VA_ARGS__))        \
  }                                                                             \
  static void from_json(const json& in, std::add_lvalue_reference_t<Row> row) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(READ_MEMBER, __VA_ARGS__))         \
  }

// The members' names below are the stored format. A member that a row lacks takes its default, so
// members can be added, but never renamed.
namespace freshet {

using nlohmann::json;

namespace {

template <class T>
void write_member(json& out, const char* name, const T& member) {
  out.emplace(name, member);
}
template <class T>
void write_member(json& out, const char* name, const std::optional<T>& member) {
  if (member) out.emplace(name, *member);
}

template <class T>
void read_member(const json::object_t& in, std::string_view name, T& member) {
  if (const auto found = in.find(name); found != in.end()) found->second.get_to(member);
}
template <class T>
void read_member(const json::object_t& in, std::string_view name, std::optional<T>& member) {
  if (const auto found = in.find(name); found != in.end()) found->second.get_to(member.emplace());
}

}  // namespace

template <class Tag>
static void to_json(json& out, const Id<Tag>& id) {
  out = id.text();
}
template <class Tag>
static void from_json(const json& in, Id<Tag>& id) {
  id = Id<Tag>(in.get<std::string>());
}

STORED_BY_NAME(ValueType, value_types)
STORED_MEMBERS(Namespace, account, region)
STORED_MEMBERS(TableArn, owner, table)
STORED_MEMBERS(KeyAttribute, name, type)
STORED_MEMBERS(KeySchema, attributes, partition_count)

}  // namespace freshet

namespace freshet::s3 {

STORED_BY_NAME(Compression, compressions)

}  // namespace freshet::s3

namespace freshet::storage {

// The end of all keys is thousands of bytes long, so it is left out.
static void to_json(json& out, const KeyRange& range) {
  out["from"] = to_base64(range.from);
  if (range.to != KeyRange::all().to) out["to"] = to_base64(range.to);
}
static void from_json(const json& in, KeyRange& range) {
  range = KeyRange::all();
  range.from = from_base64(in.at("from").get<std::string>()).value();
  if (in.contains("to")) range.to = from_base64(in.at("to").get<std::string>()).value();
}

}  // namespace freshet::storage

namespace freshet::engine {

static void to_json(json& out, Position position) { out = position.micros; }
static void from_json(const json& in, Position& position) { in.get_to(position.micros); }

STORED_BY_NAME(StreamViewType, stream_view_types)
STORED_BY_NAME(ProjectionType, projection_types)
STORED_BY_NAME(BillingMode, billing_modes)
STORED_BY_NAME(IndexKind, index_kinds)
STORED_BY_NAME(DistanceFunction, distance_functions)
STORED_BY_NAME(InsightsMode, insights_modes)
STORED_BY_NAME(ShardIdForm, shard_id_forms)
STORED_MEMBERS(Throughput, read, write)
STORED_MEMBERS(Capacity, provisioned, on_demand_limit, warm, last_increase, last_decrease,
               decreases_that_day)
STORED_MEMBERS(Insights, enabled, mode, changed_at)
STORED_MEMBERS(VectorSpec, attribute, dimensions, distance, search_schema)
STORED_MEMBERS(IndexSpec, name, kind, key, projection, included, capacity, vector, insights)
STORED_MEMBERS(DeletingIndex, spec, until)
STORED_MEMBERS(InertSettings, on_demand_since, table_class, kms_key, resource_policy, insights)
STORED_MEMBERS(TableSpec, key, attribute_definitions, indexes, billing, capacity, stream,
               expiry_attribute, recovery_days, deletion_protection, tags, inert)
STORED_MEMBERS(Lag, since, delay)
STORED_MEMBERS(RestoreSummary, source, backup_arn, time)
STORED_MEMBERS(RecoveryStart, time, position)
STORED_BY_NAME(Consistency, consistencies)
STORED_MEMBERS(Peer, id, is_filling, destination)
STORED_MEMBERS(Replication, consistency, witness, lag, peers, source, disassociation_protection)
STORED_BY_NAME(TimePrecision, time_precisions)
STORED_BY_NAME(DestinationStatus, destination_statuses)
STORED_MEMBERS(Destination, stream_arn, status, precision, stream, changing_until, changing)
STORED_MEMBERS(KinesisSettings, shards, is_on_demand, retention_hours, tags)
STORED_MEMBERS(Table, id, arn, version, spec, created_at, creating_until, updating_until,
               allocating_until, deleting_index, deleted, unnamed, restored_at, is_filling, restore,
               recovery_start, read_lag, index_lag, stream_lag, replication, unfilled,
               was_replicated, destinations, kinesis, latest_stream, index_ids, expiry_index,
               last_index)
STORED_MEMBERS(Name, table, free_at)
STORED_MEMBERS(Stream, table_name, label, table, key, view, shard_ids, created_at, enabled,
               changing_until, lag)
STORED_MEMBERS(Shard, id, number, stream, parent, start, trimmed, end, opened_at, closed_at,
               idle_ancestors)
STORED_MEMBERS(SavedTable, arn, spec, copy, replication, destinations)
STORED_MEMBERS(SavedKinesisStream, id, holder, settings)
STORED_MEMBERS(SavedAccount, taken_at, items, tables, kinesis_streams)

STORED_BY_NAME(TransferKind, transfer_kinds)
STORED_BY_NAME(TransferStatus, transfer_statuses)
STORED_MEMBERS(Usage, items, bytes)
STORED_MEMBERS(Consumption::OfIndex, name, kind, units)
STORED_MEMBERS(Consumption, table, indexes)
STORED_MEMBERS(S3Place, bucket, prefix, owner)
STORED_MEMBERS(CsvFormat, delimiter, header)
STORED_MEMBERS(Input, source, compression, csv, total_bytes, processed_bytes, processed_items,
               failed_items)
STORED_MEMBERS(Backup, name, expires_at, spec, table_created_at, usage)
STORED_MEMBERS(Restore, summary)
STORED_MEMBERS(Export, destination, encryption, kms_key, time, from_time, has_old_images, filter,
               key, items, billed_bytes)
STORED_MEMBERS(Import, input, spec)
STORED_MEMBERS(BulkPut, input, output, reports_errors, reports_conditions, is_accelerated, consumed)

// An object of one member, which is named after the kind.
static void to_json(json& out, const Transfer::Work& work) {
  const std::string kind(transfer_kinds.name_of(static_cast<TransferKind>(work.index())));
  std::visit([&](const auto& details) { out[kind] = details; }, work);
}
static void from_json(const json& in, Transfer::Work& work) {
  const std::array<Transfer::Work, 5> blanks{Backup(), Restore(), Export(), Import(), BulkPut()};
  const TransferKind kind = transfer_kinds.find(in.empty() ? "" : in.begin().key()).value();
  work = blanks.at(static_cast<std::size_t>(kind));
  std::visit([&](auto& details) { in.front().get_to(details); }, work);
}

STORED_MEMBERS(TransferArn, table, kind, id)
STORED_MEMBERS(ClientRequest, token, fingerprint, echo)
STORED_MEMBERS(Failure, code, message)
STORED_MEMBERS(Ending, status, time, failure)
STORED_MEMBERS(Transfer, arn, table_id, started_at, request, work, is_cancelled, ending)
STORED_MEMBERS(TransferSource, table, as_of, changes_after, remaining)
STORED_MEMBERS(ObjectPlace, key, etag, offset, items)
STORED_MEMBERS(InputProgress, place, has_ended, abandoned, first_problem)
STORED_MEMBERS(StagedFile, name, key)
STORED_MEMBERS(ExportPart, items, md5)
STORED_MEMBERS(TransferRow, transfer, due, runner, stepped_at, source, target, input, parts,
               reports, staged, outcome)

#undef STORED_BY_NAME
#undef STORED_MEMBERS
#undef READ_MEMBER
#undef WRITE_MEMBER
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

// nlohmann/json allocates while it destroys a value that has members, which would end the program
// if memory had run out. So this takes its value apart from the leaves up.
struct Tree {
  // NOLINTNEXTLINE(bugprone-exception-escape): walking a structured value cannot throw.
  static void empty(json& value) noexcept {
    if (!value.is_structured()) return;
    for (json& member : value) empty(member);
    value.clear();
  }

  ~Tree() { empty(root); }

  mutable json root;
};

}  // namespace

template <class Row>
Bytes encode(const Row& row) {
  Tree tree;
  to_json(tree.root, row);
  return tree.root.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class Row>
Row decode(std::string_view bytes) try {
  const Tree tree{json::parse(bytes)};
  Row row = tree.root.get<Row>();
  if constexpr (std::is_same_v<Row, Table>) row.settings = read_tag_settings(row.spec.tags);
  return row;
} catch (const std::bad_alloc&) {
  throw;
} catch (const std::exception&) {
  // A stored row that cannot be parsed is the database's fault, never the client's.
  throw storage::Damage("a row of the catalog cannot be read");
}

template Bytes encode(const Table&);
template Bytes encode(const Name&);
template Bytes encode(const Stream&);
template Bytes encode(const Shard&);
template Bytes encode(const SavedAccount&);
template Bytes encode(const TransferRow&);
template Table decode(std::string_view);
template Name decode(std::string_view);
template Stream decode(std::string_view);
template Shard decode(std::string_view);
template SavedAccount decode(std::string_view);
template TransferRow decode(std::string_view);

}  // namespace freshet::engine
