#include "engine/format/catalog_rows.hpp"

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

#include "engine/format/row_json.hpp"
#include "storage/errors.hpp"

namespace freshet::engine {

#define VISIT_MEMBER(step, row, member) visit(BOOST_PP_STRINGIZE(member), (row).member);
#define STORED_MEMBERS(Type, ...)                                                     \
  template <>                                                                         \
  struct StoredMembers<Type> {                                                        \
    static void each(auto& row, const auto& visit) {                                  \
      BOOST_PP_SEQ_FOR_EACH(VISIT_MEMBER, row, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__)) \
    }                                                                                 \
  };

// These names are the stored format. A member that a row lacks takes its default, so members can be
// added, but never renamed.
STORED_MEMBERS(Namespace, account, region)
STORED_MEMBERS(TableArn, owner, table)
STORED_MEMBERS(KeyAttribute, name, type)
STORED_MEMBERS(KeySchema, attributes, partition_count)
STORED_MEMBERS(Throughput, read, write)
STORED_MEMBERS(Capacity, provisioned, on_demand_limit, warm, last_increase, last_decrease,
               decreases_that_day)
STORED_MEMBERS(IndexSpec, name, local, key, projection, included, capacity)
STORED_MEMBERS(InertSettings, on_demand_since, table_class, kms_key, recovery_since, recovery_days,
               resource_policy)
STORED_MEMBERS(TableSpec, key, attribute_definitions, indexes, billing, capacity, stream,
               expiry_attribute, deletion_protection, tags, inert)
STORED_MEMBERS(Table, id, arn, version, spec, created_at, creating_until, updating_until, deleted,
               latest_stream, index_ids, expiry_index, last_index)
STORED_MEMBERS(Name, table, free_at)
STORED_MEMBERS(Stream, table_name, label, table, key, view, shard_ids, created_at, enabled,
               changing_until)
STORED_MEMBERS(Shard, id, number, stream, parent, start, trimmed, end, opened_at, closed_at,
               idle_ancestors)

#undef STORED_MEMBERS
#undef VISIT_MEMBER

template <class Row>
Bytes encode(const Row& row) {
  JsonWriter out;
  RowJson::write(out, row);
  return std::move(out).take();
}

template <class Row>
Row decode(std::string_view text) try {
  const JsonDocument document(text);
  Row row;
  RowJson::read(document.root(), row);
  if constexpr (std::is_same_v<Row, Table>) row.settings = read_tag_settings(row.spec.tags);
  return row;
} catch (const std::exception&) {
  // Whatever the parser called it, the fault is not the client's.
  throw storage::Error("a row of the catalog is damaged");
}

template Bytes encode(const Table&);
template Bytes encode(const Name&);
template Bytes encode(const Stream&);
template Bytes encode(const Shard&);
template Table decode(std::string_view);
template Name decode(std::string_view);
template Stream decode(std::string_view);
template Shard decode(std::string_view);

}  // namespace freshet::engine
