#include <fmt/format.h>

#include "base/json_writer.hpp"
#include "engine/format/item_row.hpp"
#include "engine/transfers/export_files.hpp"
#include "engine/transfers/export_filter.hpp"
#include "engine/transfers/net_changes.hpp"
#include "engine/transfers/steps.hpp"
#include "model/value_json.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t bytes_per_part = std::size_t{4} << 20;
// A filter may pass so little that a part never fills.
constexpr int reads_per_part = 256;
constexpr std::size_t items_per_read = 512;

// The lines of one data file.
class Part {
 public:
  explicit Part(Export& work) : work_(work), filter_(work.filter) {}

  void add(StoredItem item) {
    work_.billed_bytes += static_cast<std::int64_t>(item.size_bytes());
    if (!filter_.passes(item)) return;
    add_line([&](JsonWriter& out) { out.raw("Item", filter_.projected(std::move(item)).json()); });
  }

  // A change passes the filter if either image does, so that a reader hears of items that leave.
  void add(const NetChange& change) {
    const StoredItem& latest = change.after ? *change.after : *change.before;
    work_.billed_bytes += static_cast<std::int64_t>(latest.size_bytes());
    if (!filter_.passes(latest) && !(change.before && filter_.passes(*change.before))) return;
    Item key;
    copy_key(work_.key, latest.parse(), key);
    add_line([&](JsonWriter& out) {
      out.raw("Metadata",
              fmt::format(R"({{"WriteTimestampMicros":{{"N":"{}"}}}})", change.last_change.micros));
      write_item(out.key("Keys"), key);
      if (change.before && work_.has_old_images) {
        out.raw("OldImage", filter_.projected(*change.before).json());
      }
      if (change.after) out.raw("NewImage", filter_.projected(*change.after).json());
    });
  }

  std::string lines;
  std::int64_t items = 0;

 private:
  template <class Members>
  void add_line(const Members& write_members) {
    JsonWriter out(std::move(lines));
    out.object([&] { write_members(out); });
    lines = std::move(out).take();
    lines += '\n';
    ++items;
  }

  Export& work_;
  ExportFilter filter_;
};

void read_into(Part& part, Step& step) {
  TransferSource& source = *step.row.source;
  if (source.changes_after) {
    for (const NetChange& change : read_net_changes(step.context.raw, source)) part.add(change);
    return;
  }
  for (storage::Row& row : step.read_source(items_per_read))
    part.add(item_in(std::move(row.value)));
}

}  // namespace

void take_export_step(Step& step) {
  TransferRow& row = step.row;
  auto& work = step.work<Export>();
  const s3::Bucket bucket = step.bucket(work.destination);
  const bool is_first_step = row.runner == 0;
  if (is_first_step) stage_export_marker(step, bucket);

  Part part(work);
  for (int reads = 0; reads < reads_per_part && part.lines.size() < bytes_per_part; ++reads) {
    if (row.source->remaining) read_into(part, step);
  }
  const bool is_last_step = !row.source->remaining;
  // A full export has a data file even if it has no items.
  if (part.items != 0 || (is_last_step && row.parts.empty() && !work.from_time)) {
    stage_export_part(step, bucket, part.lines, part.items);
  }
  if (is_last_step) {
    stage_export_manifests(step, bucket);
    row.outcome = Ending{.time = step.now};
  }
  step.commit();
}

}  // namespace freshet::engine
