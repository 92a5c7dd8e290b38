#include "engine/transfers/export_filter.hpp"

#include "engine/read/page_plan.hpp"
#include "expression/evaluate.hpp"
#include "expression/parse.hpp"

namespace freshet::engine {

ExportFilter::ExportFilter(const std::optional<std::string>& json) {
  if (!json) return;
  const JsonDocument document(*json);
  const JsonView members = document.root();
  expression::Placeholders placeholders(members.find(expression::names_parameter),
                                        members.find(expression::values_parameter));
  if (const auto text = members.find("KeyConditionExpression")) {
    request_.key_condition = expression::parse_key_condition(text->text(), placeholders);
  }
  if (const auto text = members.find("FilterExpression")) {
    request_.filter = expression::parse_condition(text->key(), text->text(), placeholders);
  }
  if (const auto text = members.find("ProjectionExpression")) {
    request_.projection = expression::parse_projection(text->text(), placeholders);
  }
  placeholders.check_all_used();
}

storage::KeyRange ExportFilter::keys_in(const Table& table) const {
  return plan_page(table, request_).range;
}

bool ExportFilter::passes(const StoredItem& item) const {
  return !request_.filter || expression::matches(*request_.filter, item);
}

StoredItem ExportFilter::projected(StoredItem item) const {
  if (!request_.projection) return item;
  return StoredItem(expression::project(*request_.projection, item.parse()));
}

}  // namespace freshet::engine
