#include "engine/read/page_reading.hpp"

#include <algorithm>

#include "engine/format/image.hpp"
#include "engine/format/index_entries.hpp"
#include "engine/format/item_keys.hpp"
#include "engine/read/lagging.hpp"
#include "engine/read/page_plan.hpp"
#include "expression/evaluate.hpp"
#include "expression/key_condition.hpp"
#include "expression/sieve.hpp"
#include "model/wording/items.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_rows_per_scan = 4096;
constexpr std::size_t least_rows_per_lagging_scan = 512;
// A local index stores whole items however little it projects, so a page is also bounded by the
// stored bytes that it parses.
constexpr std::size_t max_stored_bytes = 4 * Page::max_bytes;

// Filters and projects rows, and counts them against the page's limits.
class PageBuilder {
 public:
  PageBuilder(const Table& table, const PageRequest& request, const PagePlan& plan,
              bool notes_large_items)
      : table_(table), request_(request), plan_(plan), notes_large_items_(notes_large_items) {
    if (request.projection) sieve_.emplace(*request.projection);
  }

  const std::optional<Touch::LargeItem>& large_item() const { return large_item_; }

  // As on AWS, a page that reaches a limit has a last key whether or not anything follows.
  bool is_full() const { return page_.last_key.has_value(); }

  // Stored rows are larger than the items that they hold, so a page can take several scans.
  void limit(storage::Scan& scan) const {
    scan.max_rows = max_rows_per_scan;
    if (request_.limit) scan.max_rows = std::min(scan.max_rows, *request_.limit - page_.scanned);
    scan.max_bytes = (Page::max_bytes - bytes_) * 5 / 4 + 4096;
  }

  void add(Bytes row) {
    Image whole(std::move(row));
    Image projected;
    const IndexSpec* index = plan_.index;
    if (index != nullptr && index->is_local() && index->projection != ProjectionType::All) {
      projected = Image(projection_of(table_.spec, *index, whole.item()));
    }
    ++page_.scanned;
    index_bytes_ += (projected ? projected : whole).size_bytes();
    bytes_ += (projected && !plan_.fetches_items ? projected : whole).size_bytes();
    if (plan_.fetches_items) fetch_units_ += read_units(whole.size_bytes(), request_.consistent);
    stored_bytes_ += whole.size_bytes();
    if (notes_large_items_ && !large_item_ && whole.size_bytes() >= Touch::large_item_bytes) {
      large_item_ = Touch::LargeItem{.bytes = whole.size_bytes()};
      copy_key(table_.spec.key, whole.item(), large_item_->key);
    }
    if (page_.scanned == request_.limit || bytes_ >= Page::max_bytes ||
        stored_bytes_ >= max_stored_bytes) {
      set_last_key(whole.item());
    }

    if (!passes_filter(whole, projected)) return;
    ++page_.count;
    if (plan_.select == Select::Count) return;
    if (sieve_) {
      page_.items.push_back(sieve_->project(*whole.stored()));
    } else {
      const bool as_projected = projected && plan_.select == Select::AllProjectedAttributes;
      page_.items.push_back(*std::move(as_projected ? projected : whole).release());
    }
  }

  Page finish() && {
    const double units = read_units(index_bytes_, request_.consistent);
    if (plan_.index == nullptr) {
      page_.consumed.table = units;
    } else {
      page_.consumed = {fetch_units_, {{plan_.index->name, plan_.index->kind, units}}};
    }
    return std::move(page_);
  }

 private:
  bool passes_filter(const Image& whole, const Image& in_index) const {
    const bool reads_index = in_index && request_.filter_source == FilterSource::Where;
    return !request_.filter ||
           expression::matches(*request_.filter, *(reads_index ? in_index : whole).stored());
  }

  void set_last_key(const Item& item) {
    Item& key = page_.last_key.emplace();
    copy_key(table_.spec.key, item, key);
    if (plan_.index != nullptr) copy_key(plan_.index->key, item, key);
  }

  const Table& table_;
  const PageRequest& request_;
  const PagePlan& plan_;
  std::optional<expression::Sieve> sieve_;
  bool notes_large_items_;
  std::optional<Touch::LargeItem> large_item_;
  Page page_;
  std::size_t bytes_ = 0;
  std::size_t index_bytes_ = 0;
  std::size_t stored_bytes_ = 0;
  double fetch_units_ = 0;
};

// Charges for a page that has been read, or else throws because it should not have been.
void admit_page(Context& context, const Table& table, const PagePlan& plan,
                const Consumption& consumed) {
  const bool is_global = plan.index != nullptr && plan.index->is_global();
  const Load load{table, Load::Kind::Read, is_global ? plan.index : nullptr, plan.partition};
  const Instant now = context.read_timed({}).now;
  if (const auto refusal = context.throttle.refusal(load, now)) throw Throttled(*refusal);
  const double units = is_global ? consumed.indexes.front().units : consumed.with_local_indexes();
  context.throttle.charge(load, units, now);
}

Touch touch_of_page(const TablePtr& table, const PageRequest& request, const PagePlan& plan,
                    const Page& page) {
  Touch touch{.table = request.table,
              .index = request.index.value_or(""),
              .spec = {table, &table->spec},
              .read_units = page.consumed.total(),
              .items_read = page.scanned,
              .items_returned = page.count,
              .is_scan = !request.key_condition,
              .is_filtered = request.filter.has_value()};
  if (request.key_condition) {
    const KeySchema& key = plan.index == nullptr ? table->spec.key : plan.index->key;
    touch.partition = expression::bind_key_condition(*request.key_condition, key).equal.front();
  }
  return touch;
}

}  // namespace

Page read_page(TableReads& reads, const PageRequest& request, ReadMode mode) {
  const TablePtr table = reads.table(request.table, request.table_id);
  const PagePlan plan = plan_page(*table, request);
  PageBuilder page(*table, request, plan, mode.touches != nullptr);
  storage::Scan scan{
      .space = plan.index == nullptr ? storage::Space::Items : storage::Space::IndexEntries,
      .scope = table->id.text(),
      .range = plan.range,
      .backward = !request.forward};
  const std::optional<Position> as_of =
      request.consistent ? std::nullopt
                         : lagging_position(reads.context(), *table, plan.index, mode);
  for (bool more = true; more && !page.is_full();) {
    page.limit(scan);
    // Rows that a lag hides count toward no limit, so small scans could take thousands of turns.
    if (as_of) scan.max_rows = std::max(scan.max_rows, least_rows_per_lagging_scan);
    storage::Snapshot snapshot = reads.next_page(scan, as_of);
    if (plan.index != nullptr &&
        reads.head().backfill_of(table->index_ids.at(plan.index->name)) != nullptr) {
      throw wording::index_is_backfilling(plan.index->name);
    }
    more = snapshot.cut_short;
    for (storage::Row& row : snapshot.rows) {
      if (!page.is_full()) page.add(std::move(row.value));
    }
  }
  const std::optional<Touch::LargeItem> large_item = page.large_item();
  Page finished = std::move(page).finish();
  if (!mode.is_observer && table->enforces_capacity(reads.context().options)) {
    admit_page(reads.context(), *table, plan, finished.consumed);
  }
  if (mode.touches != nullptr) {
    mode.touches->push_back(touch_of_page(table, request, plan, finished));
    mode.touches->back().large_item = large_item;
  }
  return finished;
}

}  // namespace freshet::engine
