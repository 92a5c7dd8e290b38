#include "engine/upgrade/migrations.hpp"

#include <array>

#include <fmt/format.h>

#include "base/log.hpp"
#include "engine/format/counters.hpp"
#include "engine/format/damage.hpp"
#include "engine/format/layout.hpp"
#include "engine/upgrade/format_1.hpp"

namespace freshet::engine {
namespace {

using storage::Space;

// Logs that an upgrade has begun, goes on and has ended. A new database has no rows, and says
// nothing.
class Progress {
 public:
  void count(Space space, std::size_t rows) {
    constexpr std::size_t rows_between_lines = 100'000;
    if (rows_ == 0 && rows != 0) {
      log::info("Upgrading the database to format 2. If this is interrupted, nothing is changed");
    }
    if ((rows_ + rows) / rows_between_lines != rows_ / rows_between_lines) {
      log::info(fmt::format("Upgraded {} rows so far, now in {}", rows_ + rows,
                            storage::sql_tables.at(index_of(space)).name));
    }
    rows_ += rows;
  }

  void finish() const {
    if (rows_ != 0) log::info(fmt::format("Rewrote all {} rows in format 2; committing", rows_));
  }

 private:
  std::size_t rows_ = 0;
};

void upgrade_scope(storage::MutableView& view, Space space, const std::string& scope, Instant now,
                   Progress& progress) {
  storage::Scan scan = layout::whole(space, scope, 1024);
  for (bool more = true; more;) {
    const storage::Snapshot page = view.read({.scan = scan});
    storage::Batch upgraded;
    for (const auto& [key, value] : page.rows) {
      storage::RowKey row{space, scope, key};
      if (std::optional<Bytes> converted = from_format_1(space, value, now)) {
        append_checksum(row, *converted);
        upgraded.push_back({std::move(row), std::move(converted)});
      } else {
        // A checksum would vouch for the damage. Without one, the row is refused whenever it is
        // read.
        log::error(damage_at(RawReader(&view), row, "was damaged before the upgrade").what());
      }
    }
    view.replace(upgraded);
    progress.count(space, page.rows.size());
    more = storage::advance(scan, page);
  }
}

void upgrade_to_format_2(storage::MutableView& view) {
  using enum Space;
  const Instant now = timed(view.read(with_clock({}))).now;
  Progress progress;
  // The definitions go first, so that the log can name the table of a damaged row.
  for (const Space space : {Tables, Names, Streams, Deadlines, Tokens, Heads, Shards, Expiries,
                            Items, IndexEntries, Records}) {
    for (const std::string& scope : view.scopes(space)) {
      if (space != Heads || !layout::is_shared_lock(scope)) {
        upgrade_scope(view, space, scope, now, progress);
      }
    }
  }
  progress.finish();
}

constexpr std::array row_upgrades{storage::RowUpgrade{"0003_format_2", upgrade_to_format_2}};

}  // namespace

storage::Migrations migrations() { return {storage::migration_files(), row_upgrades}; }

}  // namespace freshet::engine
