#include "engine/schema/restore_rules.hpp"

#include <algorithm>

#include "engine/schema/capacity_rules.hpp"
#include "engine/schema/schema_rules.hpp"
#include "engine/schema/table_rules.hpp"
#include "model/wording/transfers.hpp"
#include "model/wording/vectors.hpp"

namespace freshet::engine {
namespace {

// A new capacity, with what the request leaves open taken from the old one where that still
// applies.
Capacity restored_capacity(const Capacity& old, CapacityRequest request, BillingMode billing,
                           std::string_view index) {
  if (billing == BillingMode::Provisioned) {
    if (!request.provisioned && old.provisioned != Throughput())
      request.provisioned = old.provisioned;
    return new_capacity(request, billing, index);
  }
  Capacity capacity = new_capacity(request, billing, index);
  if (!request.on_demand_limit) capacity.on_demand_limit = old.on_demand_limit;
  return capacity;
}

// The source's index that the request describes, under the request's name.
IndexSpec matching_index(const TableSpec& source, const IndexRequest& request) {
  IndexSpec wanted;
  try {
    wanted = new_index(request, source.key, source.attribute_definitions);
  } catch (const ApiError&) {
    throw wording::restore_cannot_add_index(request.name);
  }
  std::vector<IndexSpec> alike;
  for (const IndexSpec& index : source.indexes) {
    if (index.kind == wanted.kind && index.key == wanted.key && index.vector == wanted.vector &&
        index.projection == wanted.projection &&
        std::ranges::is_permutation(index.included, wanted.included)) {
      alike.push_back(index);
    }
  }
  if (alike.empty()) throw wording::restore_cannot_add_index(request.name);
  const auto namesake = std::ranges::find(alike, request.name, &IndexSpec::name);
  wanted.capacity = (namesake == alike.end() ? alike.front() : *namesake).capacity;
  return wanted;
}

void keep_index(TableSpec& spec, IndexSpec index, const CapacityRequest& capacity) {
  if (index.is_vector() && spec.billing == BillingMode::Provisioned) {
    throw wording::vectors::must_stay_on_demand();
  }
  if (index.is_global()) {
    index.capacity = restored_capacity(index.capacity, capacity, spec.billing, index.name);
  }
  index.insights.reset();
  spec.indexes.push_back(std::move(index));
}

}  // namespace

TableSpec restored_spec(const TableSpec& source, const RestoreOverrides& overrides) {
  const TableSettings& settings = overrides.settings;
  TableSpec spec{.key = source.key,
                 .attribute_definitions = source.attribute_definitions,
                 .billing = settings.billing.value_or(source.billing)};
  if (settings.billing == BillingMode::Provisioned && !settings.capacity.provisioned) {
    throw wording::restore_needs_throughput();
  }
  if (spec.billing == BillingMode::PayPerRequest) {
    if (settings.capacity.provisioned) throw wording::restore_has_needless_throughput();
    spec.inert.on_demand_since = since_creation;
  }
  spec.capacity = restored_capacity(source.capacity, settings.capacity, spec.billing, "");
  spec.inert.kms_key = source.inert.kms_key;
  set_encryption(spec, settings.encryption);

  for (const IndexSpec& index : source.indexes) {
    if (!overrides.indexes.contains(index.kind)) keep_index(spec, index, {});
  }
  for (const auto& [kind, requests] : overrides.indexes) {
    check_index_counts(requests);
    for (const IndexRequest& request : requests) {
      keep_index(spec, matching_index(source, request), request.capacity);
    }
  }
  check_indexes_together(spec);
  redefine_attributes(spec);
  drop_removed_ceilings(spec);
  return spec;
}

}  // namespace freshet::engine
