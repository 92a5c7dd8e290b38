#include "engine/partiql/selection.hpp"

#include <algorithm>

#include "engine/partiql/statement.hpp"
#include "expression/key_condition.hpp"
#include "expression/partiql/key_tests.hpp"
#include "expression/partiql/read_plan.hpp"
#include "model/wording/partiql.hpp"
#include "model/wording/requests.hpp"
#include "model/wording/vectors.hpp"

namespace freshet::engine {
namespace {

const IndexSpec& index_to_read(const TableSpec& table, const partiql::Select& select,
                               bool consistent) {
  check_index_takes_statements(table, *select.index);
  const auto index = std::ranges::find(table.indexes, *select.index, &IndexSpec::name);
  if (index == table.indexes.end()) throw wording::no_such_source_index();
  if (index->is_vector()) throw wording::vectors::cannot_scan();
  if (consistent && !index->is_local()) throw wording::select_is_not_consistent();
  const auto fixes_partition = [&](const expression::Condition* test) {
    return !partiql::equal_values(*test, index->key.attributes.front()).empty();
  };
  if (select.where && !select.unordered &&
      std::ranges::any_of(partiql::conjuncts_of(*select.where), fixes_partition)) {
    check_filter_is_projected(table, *index, *select.where);
  }
  return *index;
}

// Whether the row with that key is at the closed far end of the request's interval.
bool is_at_far_end(const PageRequest& request, const KeySchema& schema, const Item& key) {
  if (!request.key_condition) return false;
  const auto interval = expression::bind_key_condition(*request.key_condition, schema);
  if (interval.equal.size() == schema.attributes.size()) return true;
  const auto& end = request.forward ? interval.upper : interval.lower;
  return end && end->inclusive && end->value == *key.find(schema.attributes.back().name);
}

// Unlike a table, an index can have several rows with one key.
bool has_rows_after(Reader& reader, PageRequest request, const Item& key) {
  if (!request.index) return false;
  request.start_after = key;
  request.limit = 1;
  return reader.page(request).scanned != 0;
}

// The top-level attributes that the columns need. An index must hold them, or fetch them from its
// table.
expression::Projection attributes_behind(const expression::Projection& columns) {
  expression::Projection whole;
  for (const expression::Path& column : columns.paths) whole.paths.push_back({column.attribute});
  return whole;
}

// Adds the page's items to the selection, and returns their size.
std::size_t add_items(Selection& selection, Page& page, const partiql::Select& select) {
  std::size_t bytes = 0;
  for (StoredItem& item : page.items) {
    if (select.columns) {
      const Item attributes = item.parse();
      bytes += size_bytes(attributes);
      item = StoredItem(partiql::select_columns(*select.columns, attributes));
    } else {
      bytes += item.size_bytes();
    }
    selection.items.push_back(std::move(item));
  }
  return bytes;
}

}  // namespace

ApiError invalid_token() { return wording::bad_next_token(); }

Selection select_page(Reader reader, PageRequest request, const partiql::Select& select,
                      Bookmark from) {
  const auto [id, spec] = reader.current(request.owner, request.table);
  const KeySchema& schema =
      select.index ? index_to_read(*spec, select, request.consistent).key : spec->key;
  partiql::ReadPlan plan = partiql::plan_read(select, schema);
  const std::size_t parts = std::max<std::size_t>(plan.key_conditions.size(), 1);
  if (from.part >= parts) throw invalid_token();

  request.table_id = id;
  request.index = select.index;
  request.filter = std::move(plan.filter);
  request.filter_source = FilterSource::Where;
  request.forward = plan.forward;
  request.start_after = std::move(from.last_key);
  if (select.index && select.columns) request.projection = attributes_behind(*select.columns);

  Selection selection;
  std::size_t bytes = 0;
  for (std::size_t part = from.part; part < parts; ++part) {
    if (!plan.key_conditions.empty()) request.key_condition = std::move(plan.key_conditions[part]);
    Page page = reader.page(request);
    selection.consumed += page.consumed;
    bytes += add_items(selection, page, select);

    const std::optional<Item>& key = page.last_key;
    if (key && (!is_at_far_end(request, schema, *key) || has_rows_after(reader, request, *key))) {
      selection.next = Bookmark{part, key};
    } else if ((key || bytes >= Page::max_bytes) && part + 1 < parts) {
      selection.next = Bookmark{part + 1, std::nullopt};
    }
    if (selection.next) {
      selection.last_key = std::move(page.last_key);
      break;
    }
    request.start_after.reset();
    if (request.limit) *request.limit -= page.scanned;
  }
  return selection;
}

}  // namespace freshet::engine
