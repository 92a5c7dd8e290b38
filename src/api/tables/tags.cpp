#include "api/protocol/names.hpp"
#include "api/tables/operations.hpp"
#include "api/tables/table_fields.hpp"
#include "engine/engine.hpp"
#include "engine/schema/table_rules.hpp"
#include "model/wording/tables.hpp"

namespace freshet::api {
namespace {

// For a missing table, AWS answers ListTagsOfResource with AccessDenied, unlike the other tag
// operations.
engine::Tags tags_of(const TableArn& arn, const Call& call) {
  engine::TableDescription table;
  try {
    table = call.engine().catalog().describe_table(arn);
  } catch (const ApiError& error) {
    if (error.code() != ErrorCode::ResourceNotFound) throw;
    throw ApiError(ErrorCode::AccessDenied, "There is no table to list the tags of: " + arn.text());
  }
  if (table.restore) throw wording::table_not_found(arn.table.text());
  return table.spec.tags;
}

}  // namespace

// AWS answers this and UntagResource with no body at all, not with an empty object.
Answer tag_resource(const Fields& in, const Call& call) {
  in.require("Tags");
  const engine::Tags tags = read_tags(in);
  const TableArn arn = resource_table(in, call.caller());
  if (tags.empty()) throw wording::no_tags();
  call.engine().catalog().update_table(
      arn, [&](engine::TableSpec& spec, Instant) { engine::add_tags(spec, tags); });
  return Body{.json = ""};
}

Answer untag_resource(const Fields& in, const Call& call) {
  const std::vector<std::string_view> keys = in.strings("TagKeys", {}, tag_key_length);
  const TableArn arn = resource_table(in, call.caller());
  if (keys.empty()) throw wording::no_tag_keys();
  call.engine().catalog().update_table(arn, [&](engine::TableSpec& spec, Instant) {
    for (const std::string_view key : keys) spec.tags.erase(std::string(key));
  });
  return Body{.json = ""};
}

Answer list_tags_of_resource(const Fields& in, const Call& call) {
  const engine::Tags tags = tags_of(resource_table(in, call.caller()), call);
  return body_of([&](JsonWriter& out) {
    out.array("Tags", [&] {
      for (const auto& tag : tags) {
        out.object([&] {
          out.string("Key", tag.first);
          out.string("Value", tag.second);
        });
      }
    });
  });
}

}  // namespace freshet::api
