#include <fstream>

#include <doctest/doctest.h>

#include "fixture/buckets.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using storage::Space;

namespace {

// A table with recovery on, which takes two steps to copy.
struct Recoverable {
  static constexpr int count = 2100;

  explicit Recoverable(World& world) : server(world, buckets.options()) {
    TableSpec spec{.key = usual_spec().key, .billing = BillingMode::PayPerRequest};
    spec.recovery_days = 2;
    id = server.create(spec).id;
    server.put_many(count);
    items = server.scan();
    copy.table = TableName("copy");
  }

  Transfer exported() {
    Transfer started = transfers.start_export(server.arn, Buckets::export_at({}), {});
    server.run(run_transfers);
    return started;
  }

  std::vector<Item> copied() {
    const TableArn source = std::exchange(server.arn, copy);
    std::vector<Item> found = server.scan();
    server.arn = source;
    return found;
  }

  Buckets buckets;
  Server server;
  Transfers transfers = server.engine.transfers();
  TableId id;
  TableArn copy = server.arn;
  std::vector<Item> items;
};

}  // namespace

TEST_ON_BOTH("a backup is one moment, though its table changes and is deleted between its steps") {
  World world(backend);
  Recoverable source(world);
  Server& server = source.server;

  const Transfer backup = source.transfers.back_up(server.arn, "nightly");
  REQUIRE_FALSE(source.transfers.describe(backup.arn).ending);
  server.erase(*source.items.back().find("k")->as<std::string>());
  server.put_many(200, {}, "later");
  server.change([](TableSpec& spec) { spec.recovery_days.reset(); });
  server.run(trim_histories);
  server.drop();
  server.run(purge);
  CHECK(world.faults() == Strings{});

  server.engine.jobs().run_all();
  CHECK(world.rows_of(source.id).empty());
  source.transfers.restore_backup(backup.arn, {source.copy});
  server.run(run_transfers);
  CHECK(source.copied() == source.items);
  CHECK(world.faults() == Strings{});
}

TEST_ON_BOTH("a restore goes on from any commit, on another server each time") {
  World world(backend);
  Recoverable source(world);
  source.transfers.restore_to_time(source.server.arn, {}, {source.copy});
  source.server.put_many(50, {}, "later");

  int servers = 0;
  for (; source.server.engine.catalog().describe_table(source.copy).restore; ++servers) {
    Server doomed(world);
    doomed.store.once(Point::AfterCommit, [&] { doomed.store.crash(); });
    CHECK_THROWS_AS(doomed.run(run_transfers), storage::Error);
    CHECK(world.faults() == Strings{});
  }
  CHECK(servers >= 2);
  CHECK(source.copied() == source.items);
}

TEST_ON_BOTH("of two servers that take the same step of an import, only one counts") {
  World world(backend);
  Recoverable source(world);
  const Import work{Buckets::data_of(source.exported()), usual_spec()};
  const Transfer import = source.transfers.start_import(source.copy, work, {});

  Server slow(world, source.buckets.options());
  slow.store.once(Point::BeforeLock, [&] { source.server.run(run_transfers); }, 1);
  slow.run(run_transfers);
  REQUIRE_FALSE(slow.store.disarm(Point::BeforeLock));

  const Transfer ended = source.transfers.describe(import.arn);
  CHECK(ended.status() == TransferStatus::Completed);
  CHECK(std::get<Import>(ended.work).input.processed_items == Recoverable::count);
  CHECK(source.copied() == source.items);
}

TEST_ON_BOTH("a bulk put whose table is recreated between its steps leaves the successor alone") {
  World world(backend);
  Recoverable source(world);
  Catalog catalog = source.server.engine.catalog();
  catalog.create_table(source.copy, usual_spec());
  const Transfer bulk_put =
      source.transfers.start_bulk_put(source.copy, Buckets::bulk_put_of(source.exported()), {});

  Server runner(world, source.buckets.options());
  const auto recreate = [&] {
    catalog.delete_table(source.copy);
    catalog.create_table(source.copy, usual_spec());
  };
  runner.store.once(Point::BeforeLock, recreate, 1);
  runner.run(run_transfers);

  CHECK(source.transfers.describe(bulk_put.arn).status() == TransferStatus::Failed);
  CHECK(source.copied().empty());
}

TEST_ON_BOTH("history is trimmed at the window's end, unless a restore has yet to read it") {
  World world(backend);
  Recoverable source(world);
  Server& server = source.server;
  world.clock.advance(1h);
  const Instant moment = world.clock.now();
  world.clock.advance(1h);
  server.put(item("later"));
  source.transfers.restore_to_time(server.arn, moment, {source.copy});

  world.clock.advance(72h);
  server.run(trim_histories);
  // One past value and its entry in the log are left.
  CHECK(world.count(Space::History, source.id.text()) == 2);

  server.run(run_transfers);
  server.run(trim_histories);
  CHECK(source.copied() == source.items);
  CHECK(world.count(Space::History, source.id.text()) == 0);
}

TEST_ON_BOTH("an import fails if its object is overwritten between two steps") {
  World world(backend);
  Recoverable source(world);
  const auto write_rows = [&](int count) {
    std::ofstream file(source.buckets.path_of("rows"));
    file << "k\n";
    for (int row = 0; row < count; ++row) file << row << '\n';
  };
  write_rows(5000);
  const Input rows{.source = {"bucket"}, .csv = CsvFormat()};
  const Transfer started = source.transfers.start_import(source.copy, {rows, usual_spec()}, {});
  source.server.store.once(Point::AfterCommit, [&] { write_rows(1); });
  source.server.run(run_transfers);

  const Ending ending = source.transfers.describe(started.arn).ending.value();
  CHECK(ending.failure.value().code == "ObjectModifiedInS3DuringImport");
}

TEST_ON_BOTH("a step that fills up leaves the rest of its items to the next, on any server") {
  World world(backend);
  Recoverable source(world);
  std::ofstream(source.buckets.path_of("a")) << "k\n1\n2\n\"broken\"x\nlost\n";
  std::ofstream(source.buckets.path_of("b")) << "k\n3\n4\n";
  const Input rows{.source = {"bucket"}, .csv = CsvFormat()};
  const Transfer started = source.transfers.start_import(source.copy, {rows, usual_spec()}, {});

  // A transaction that has run for an hour is full, so each step takes one item.
  std::chrono::steady_clock::time_point steady;
  for (int life = 0; life < 2; ++life) {
    Server mortal(world, source.buckets.options());
    mortal.context().steady_now = [&] { return steady += 1h; };
    mortal.store.once(Point::AfterCommit, [&] { mortal.store.crash(); }, 1);
    world.clock.advance(1min);
    CHECK_THROWS(mortal.run(run_transfers));
  }
  REQUIRE_FALSE(source.transfers.describe(started.arn).ending);
  source.server.engine.jobs().run_all();
  const Input counts = std::get<Import>(source.transfers.describe(started.arn).work).input;
  CHECK(counts.processed_items == 5);
  CHECK(counts.failed_items == 1);
  CHECK(source.copied().size() == 4);
}
