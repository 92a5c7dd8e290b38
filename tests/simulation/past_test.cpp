// A table is written, deleted and recreated, while backups, restores, exports, imports and bulk
// puts copy it as of random moments. Each copy must equal what the model says that it held then.

#include <doctest/doctest.h>

#include "fixture/buckets.hpp"
#include "simulation/oracle.hpp"
#include "simulation/simulation.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;

namespace {

using simulation::expect;
using simulation::Items;

// The buckets are a base, so that they exist before the servers do.
class PastCopies final : private Buckets, public simulation::Simulation {
 public:
  PastCopies(Backend backend, unsigned seed) : Simulation(backend, seed, options()) {}

 private:
  // A backup or an export.
  struct Saved {
    Transfer transfer;
    Items items;
  };
  struct Copy {
    Items items;
    // Otherwise the call that would have made it failed, and it need not exist.
    bool is_promised = false;
    // A bulk put's table can be read before it is full.
    bool is_filled_in_view = false;
  };

  static void create_source(Server& server) {
    TableSpec spec = usual_spec();
    spec.billing = BillingMode::PayPerRequest;
    spec.indexes = {index_on_v()};
    spec.recovery_days = 3;
    server.create(spec);
  }

  void begin(Server& server) override {
    server.arn.table = oracle_.name();
    create_source(server);
    check(server);
    for (int round = 0; round < 3; ++round) {
      world_.clock.advance(1s);
      write(server);
      check(server);
    }
    back_up(server);
    start_export(server);
    server.engine.jobs().run_all();
  }

  void perform(Server& server) override {
    // Each action has a second of its own, so that every state of the table has a time.
    world_.clock.advance(1s);
    server.arn.table = oracle_.name();
    const std::size_t choice = pick(20);
    if (outcome_of([&] { server.describe(); }) != "OK") {
      create_source(server);
    } else if (choice < 6) {
      write(server);
    } else if (choice < 9) {
      restore_a_moment(server);
    } else if (choice < 10) {
      back_up(server);
    } else if (choice < 11) {
      start_export(server);
    } else if (choice < 16) {
      load(server, saved_.at(pick(saved_.size())));
    } else if (choice < 17) {
      oracle_.drop(server);
    } else if (choice < 19) {
      server.engine.jobs().run_all();
    } else {
      world_.clock.advance(30h);
    }
  }

  void write(Server& server) {
    const std::string key(1, static_cast<char>('a' + pick(4)));
    const auto value = static_cast<std::int64_t>(pick(100));
    oracle_.write(server, {{key, pick(4) == 0 ? std::nullopt : std::optional(item(key, value))}});
  }

  // A time before now, and what the table held then. A time outside the window is refused.
  std::pair<Instant, Items> any_moment() {
    const auto count = std::distance(moments_.begin(), moments_.lower_bound(world_.clock.now()));
    const auto& [time, items] = *std::next(moments_.begin(), std::ptrdiff_t(pick(count)));
    return {time + 500ms, items};
  }

  void back_up(Server& server) {
    Transfer backup = server.engine.transfers().back_up(server.arn, "backup");
    saved_.push_back({std::move(backup), oracle_.items()});
  }

  void start_export(Server& server) {
    const auto [time, items] = any_moment();
    saved_.push_back(
        {server.engine.transfers().start_export(server.arn, export_at(time), {}), items});
  }

  // `start` is given the ARN of a table that does not exist yet.
  void make_copy(Server& server, Copy copy, const std::function<void(const TableArn&)>& start) {
    const TableName name("copy-" + std::to_string(copies_.size()));
    Copy& entry = copies_[name] = std::move(copy);
    start({server.arn.owner, name});
    entry.is_promised = true;
  }

  void restore_a_moment(Server& server) {
    const std::pair<Instant, Items> moment = any_moment();
    make_copy(server, {moment.second}, [&](const TableArn& target) {
      server.engine.transfers().restore_to_time(server.arn, moment.first, {target});
    });
  }

  // It takes a copy of `saved`, since a race may add to the list.
  void load(Server& server, Saved saved) {
    Transfers transfers = server.engine.transfers();
    if (!transfers.describe(saved.transfer.arn).ending) return;
    if (saved.transfer.arn.kind == TransferKind::Backup) {
      make_copy(server, {std::move(saved.items)}, [&](const TableArn& target) {
        transfers.restore_backup(saved.transfer.arn, {target});
      });
    } else if (pick(2) == 0) {
      make_copy(server, {std::move(saved.items)}, [&](const TableArn& target) {
        transfers.start_import(target, {data_of(saved.transfer), usual_spec()}, {});
      });
    } else {
      put_in_bulk(server, saved, pick(2) == 0);
    }
  }

  // If the table is recreated before the job has run, its successor must stay empty.
  void put_in_bulk(Server& server, const Saved& saved, bool recreates) {
    const Copy copy{.items = recreates ? Items() : saved.items, .is_filled_in_view = true};
    make_copy(server, copy, [&](const TableArn& target) {
      server.engine.catalog().create_table(target, usual_spec());
      server.engine.transfers().start_bulk_put(target, bulk_put_of(saved.transfer), {});
      if (!recreates) return;
      server.engine.catalog().delete_table(target);
      server.engine.catalog().create_table(target, usual_spec());
    });
  }

  void check(Server& reader) override {
    oracle_.check(reader, world_.clock.now());
    moments_[world_.clock.now()] = oracle_.items();
    for (const auto& [name, copy] : copies_) {
      if (!copy.is_filled_in_view) check_copy(reader, name, copy, false);
    }
  }

  void finish(Server& server) override {
    server.engine.jobs().run_all();
    for (const auto& [name, copy] : copies_) {
      if (copy.is_promised) check_copy(server, name, copy, true);
    }
  }

  static void check_copy(Server& reader, const TableName& name, const Copy& copy, bool is_due) {
    reader.arn.table = name;
    std::vector<Item> items;
    if (outcome_of([&] { items = reader.scan(); }) != "OK") {
      expect(!is_due, "a transfer that was acknowledged comes to its end");
      return;
    }
    expect(simulation::by_key(items) == copy.items, "a copy is its table as it stood");
  }

  simulation::Oracle oracle_{TableName("source"), issued_};
  std::map<Instant, Items> moments_;
  std::vector<Saved> saved_;
  std::map<TableName, Copy> copies_;
};

}  // namespace

TEST_CASE("copies of the past are right through a fault at any commit [memory]") {
  simulation::simulate<PastCopies>(Backend::SqliteMemory, 25, 2);
}

TEST_CASE("copies of the past are right through a fault at any commit [sqlite]") {
  simulation::simulate<PastCopies>(Backend::SqliteFile, 14, 1);
}

TEST_CASE("copies of the past are right through a fault at any commit [postgres]") {
  simulation::simulate<PastCopies>(Backend::Postgres, 14, 1);
}
