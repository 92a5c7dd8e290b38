#include "api/protocol/names.hpp"
#include "api/tables/operations.hpp"
#include "api/tables/table_fields.hpp"
#include "engine/engine.hpp"
#include "engine/schema/table_rules.hpp"
#include "model/wording/tables.hpp"

namespace freshet::api {

Answer update_time_to_live(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  const Fields request = in.object("TimeToLiveSpecification");
  const std::string attribute(request.string("AttributeName", attribute_name_length));
  const bool enabled = request.boolean("Enabled");
  call.engine().catalog().update_table(
      arn, [&](engine::TableSpec& spec, Instant) { engine::set_expiry(spec, attribute, enabled); });
  return body_of([&](JsonWriter& out) {
    out.object("TimeToLiveSpecification", [&] {
      out.string("AttributeName", attribute);
      out.boolean("Enabled", enabled);
    });
  });
}

Answer describe_time_to_live(const Fields& in, const Call& call) {
  const TableArn arn = named_table(in, call.caller());
  const engine::TableDescription table = call.engine().catalog().describe_table(arn);
  if (table.restore) throw wording::table_not_found(arn.table.text());
  const std::optional<std::string>& attribute = table.spec.expiry_attribute;
  return body_of([&](JsonWriter& out) {
    out.object("TimeToLiveDescription", [&] {
      if (attribute) out.string("AttributeName", *attribute);
      out.string("TimeToLiveStatus", attribute ? "ENABLED" : "DISABLED");
    });
  });
}

}  // namespace freshet::api
