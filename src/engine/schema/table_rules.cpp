#include "engine/schema/table_rules.hpp"

#include <algorithm>
#include <set>

#include "engine/schema/capacity_rules.hpp"
#include "engine/schema/schema_rules.hpp"
#include "engine/schema/vector_rules.hpp"
#include "model/error.hpp"
#include "model/wording/tables.hpp"
#include "model/wording/vectors.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_tags = 50;
constexpr std::size_t max_tag_bytes = std::size_t{10} << 10;

template <class LacksView, class HasNeedlessView>
void check_stream(const std::optional<StreamRequest>& stream, const LacksView& lacks_view,
                  const HasNeedlessView& has_needless_view) {
  if (!stream || stream->enabled == stream->view.has_value()) return;
  throw stream->enabled ? lacks_view() : has_needless_view();
}

void check_encryption(const std::optional<EncryptionRequest>& encryption) {
  if (!encryption) return;
  if (encryption->enabled == false && (encryption->type || encryption->kms_key)) {
    throw wording::needless_encryption_setting(encryption->type ? "SSEType" : "KMSMasterKeyId");
  }
  if (encryption->type == EncryptionType::Aes256) throw wording::unsupported_encryption();
}

// Applies the settings that do not depend on any other.
void apply_plain_settings(TableSpec& spec, const TableSettings& settings) {
  if (settings.stream) spec.stream = settings.stream->view;
  if (settings.table_class) spec.inert.table_class = settings.table_class;
  if (settings.deletion_protection) spec.deletion_protection = *settings.deletion_protection;
  set_encryption(spec, settings.encryption);
}

void add_index(TableSpec& spec, const IndexRequest& request,
               const std::vector<KeyAttribute>& definitions) {
  IndexSpec index = new_index(request, spec.key, definitions);
  check_fits_vector_indexes(spec, index);
  if (index.is_global()) index.capacity = new_capacity(request.capacity, spec.billing, index.name);
  spec.indexes.push_back(std::move(index));
}

std::vector<IndexSpec>::iterator global_index(TableSpec& spec, const std::string& name) {
  const auto index = std::ranges::find(spec.indexes, name, &IndexSpec::name);
  if (index == spec.indexes.end() || !index->is_global()) throw wording::index_not_found(name);
  return index;
}

void remove_vector_index(TableSpec& spec, const TableName& table, const std::string& name) {
  const auto is_it = [&](const IndexSpec& index) {
    return index.is_vector() && index.name == name;
  };
  if (std::erase_if(spec.indexes, is_it) == 0) {
    throw wording::vectors::nothing_to_delete(name, table.text());
  }
}

bool changes_more_than_capacity(const TableChange& change) {
  const TableSettings& settings = change.settings;
  return settings.stream || settings.encryption || settings.table_class ||
         settings.deletion_protection || change.indexes_created_or_deleted() != 0;
}

void check_one_update_per_index(const TableChange& change) {
  std::set<std::string_view> seen;
  const auto see = [&](const std::string& name) {
    if (seen.insert(name).second) return;
    throw wording::index_updated_twice(name);
  };
  for (const IndexRequest& index : change.created_indexes) {
    if (!index.vector) see(index.name);
  }
  for (const IndexCapacityChange& index : change.updated_indexes) see(index.name);
  for (const std::string& name : change.deleted_indexes) see(name);
}

// AWS refuses a request that only repeats the provisioned throughput.
void check_something_changes(TableSpec& spec, const TableChange& change) {
  const auto repeats = [](const CapacityRequest& request, const Capacity& current) {
    return !request.on_demand_limit && !request.warm &&
           request.provisioned.value_or(current.provisioned) == current.provisioned;
  };
  const auto index_repeats = [&](const IndexCapacityChange& index) {
    return repeats(index.capacity, global_index(spec, index.name)->capacity);
  };
  if (changes_more_than_capacity(change) ||
      change.settings.billing.value_or(spec.billing) != spec.billing ||
      !repeats(change.settings.capacity, spec.capacity) ||
      !std::ranges::all_of(change.updated_indexes, index_repeats)) {
    return;
  }
  if (const auto& same = change.settings.capacity.provisioned) {
    throw unchanged_throughput(*same, "");
  }
  if (!change.updated_indexes.empty()) {
    const IndexCapacityChange& index = change.updated_indexes.front();
    throw unchanged_throughput(*index.capacity.provisioned, index.name);
  }
}

void check_stream_turns(const TableSpec& spec, const TableName& name,
                        const std::optional<StreamRequest>& stream) {
  if (!stream || stream->enabled != spec.stream.has_value()) return;
  throw stream->enabled ? wording::stream_is_already_on(name.text())
                        : wording::stream_is_already_off(name.text());
}

void change_capacities(TableSpec& spec, const TableChange& change, Instant now) {
  if (const auto billing = change.settings.billing; billing && billing != spec.billing) {
    switch_billing(spec, *billing, now);
  }
  change_capacity(spec.capacity, change.settings.capacity, spec.billing, "", now);
  for (const auto& [name, request] : change.updated_indexes) {
    change_capacity(global_index(spec, name)->capacity, request, spec.billing, name, now);
  }
  check_all_provisioned(spec);
}

// Letters beyond ASCII are allowed, so only ASCII is looked at.
bool is_tag_text(std::string_view text) {
  return text.find_first_of("!\"#$%&'()*,;<>?[\\]^`{|}~\x7F") == std::string_view::npos &&
         std::ranges::none_of(text, [](unsigned char byte) { return byte < ' '; });
}

}  // namespace

TableSpec new_table_spec(const NewTable& table) {
  const TableSettings& settings = table.settings;
  check_stream(settings.stream, wording::new_stream_needs_view,
               wording::new_stream_has_needless_view);
  check_encryption(settings.encryption);

  TableSpec spec{.attribute_definitions = settings.attribute_definitions,
                 .billing = settings.billing.value_or(BillingMode::Provisioned)};
  spec.key = new_table_key(table.key, spec.attribute_definitions);
  // Counting comes first, to bound the work of comparing each index with every definition.
  check_index_counts(table.indexes);
  for (const IndexRequest& index : table.indexes) {
    add_index(spec, index, spec.attribute_definitions);
  }
  check_indexes_together(spec);
  check_definitions_are_used(spec);

  spec.capacity = new_capacity(settings.capacity, spec.billing, "");
  if (spec.billing == BillingMode::PayPerRequest) spec.inert.on_demand_since = since_creation;
  apply_plain_settings(spec, settings);
  return spec;
}

void check_change(const TableChange& change) {
  const TableSettings& settings = change.settings;
  if (!changes_more_than_capacity(change) && !settings.billing && settings.capacity.empty() &&
      change.updated_indexes.empty()) {
    throw wording::nothing_to_update();
  }
  check_stream(settings.stream, wording::stream_needs_view, wording::stream_has_needless_view);
  check_encryption(settings.encryption);
  if (settings.billing) check_capacity(settings.capacity, *settings.billing, "");
  for (const auto& [name, capacity] : change.updated_indexes) {
    if (capacity.empty()) throw wording::index_update_needs_throughput(name);
  }
  check_one_update_per_index(change);
  if (change.indexes_created_or_deleted() > 1) throw wording::one_index_at_a_time();
}

void apply_change(TableSpec& spec, const TableName& name, const TableChange& change, Instant now) {
  check_something_changes(spec, change);
  check_stream_turns(spec, name, change.settings.stream);
  apply_plain_settings(spec, change.settings);

  if (change.settings.billing == BillingMode::Provisioned &&
      std::ranges::any_of(spec.indexes, &IndexSpec::is_vector)) {
    throw wording::vectors::must_stay_on_demand();
  }
  for (const std::string& index : change.deleted_vector_indexes)
    remove_vector_index(spec, name, index);
  for (const std::string& index : change.deleted_indexes) {
    spec.indexes.erase(global_index(spec, index));
  }
  change_capacities(spec, change, now);
  for (const IndexRequest& index : change.created_indexes) {
    if (std::ranges::count(spec.indexes, index.name, &IndexSpec::name) > 0) {
      throw wording::index_exists();
    }
    add_index(spec, index, change.settings.attribute_definitions);
  }
  check_indexes_together(spec);
  redefine_attributes(spec);
}

void set_encryption(TableSpec& spec, const std::optional<EncryptionRequest>& encryption) {
  if (!encryption) return;
  check_encryption(encryption);
  spec.inert.kms_key.reset();
  if (encryption->enabled.value_or(false)) spec.inert.kms_key = encryption->kms_key.value_or("");
}

void set_expiry(TableSpec& spec, const std::string& attribute, bool enabled) {
  if (spec.expiry_attribute && spec.expiry_attribute != attribute) {
    throw wording::expiry_is_on_other_attribute(*spec.expiry_attribute);
  }
  if (spec.expiry_attribute.has_value() == enabled) {
    throw wording::expiry_unchanged(enabled ? "en" : "dis");
  }
  spec.expiry_attribute = enabled ? std::optional(attribute) : std::nullopt;
}

void add_tags(TableSpec& spec, const Tags& tags) {
  for (const auto& [key, value] : tags) {
    if (key.starts_with("aws:")) throw wording::reserved_tag_key(key);
    if (!is_tag_text(key)) throw wording::bad_tag_key(key);
    if (!is_tag_text(value)) throw wording::bad_tag_value(value);
    spec.tags[key] = value;
  }
  if (spec.tags.size() > max_tags) throw wording::too_many_tags(max_tags);
  std::size_t bytes = 0;
  for (const auto& [key, value] : spec.tags) bytes += key.size() + value.size();
  if (bytes > max_tag_bytes) throw wording::tags_too_large(bytes);
}

}  // namespace freshet::engine
