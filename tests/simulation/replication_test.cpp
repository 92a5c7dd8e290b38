// Three regions write the same few keys, while replicas are added, held, deleted and replaced by
// unrelated tables. Every replica must end with the last write, and see no write twice.

#include <doctest/doctest.h>

#include "simulation/oracle.hpp"
#include "simulation/simulation.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;

namespace {

using simulation::expect;
using simulation::Items;

const std::array<std::string, 3> regions{"us-east-1", "eu-west-1", "ap-south-1"};
const std::string& home = regions[0];

class Replicas final : public simulation::Simulation {
 public:
  // With more items than one step copies, writes and faults meet a replica that is half full.
  Replicas(Backend backend, unsigned seed)
      : Simulation(backend, seed), idle_items_(seed % 2 == 0 ? 260 : 0) {}

 private:
  static Server& in(const std::string& region, Server& server) {
    server.arn.owner.region = region;
    return server;
  }

  static KinesisArn feed_of(const Server& server) {
    return {{server.arn.owner.account, home}, "feed"};
  }

  static void set_lag(Server& server, std::optional<Duration> delay) {
    server.engine.catalog().set_lag(in(home, server).arn, {LagRequest::Of::Replicas, delay});
  }

  static void add_replica(Server& server, const std::string& region) {
    server.engine.catalog().update_replicas(in(home, server).arn, {.created = {{region}}});
  }

  static std::optional<TableDescription> table_in(const std::string& region, Server& server) {
    std::optional<TableDescription> table;
    outcome_of([&] { table = in(region, server).describe(); });
    return table;
  }

  void begin(Server& server) override {
    TableSpec spec = usual_spec();
    spec.billing = BillingMode::PayPerRequest;
    spec.stream.reset();
    server.create(spec);
    // The keys that get written sort on both sides of these.
    if (idle_items_ != 0) server.put_many(idle_items_, {}, "b");
    add_replica(server, regions[1]);
    server.engine.jobs().run_all();

    const KinesisArn feed = feed_of(server);
    server.engine.kinesis().create(feed, {.shards = 1});
    server.engine.kinesis().enable_destination({server.arn, feed.text(), feed});
  }

  void perform(Server& server) override {
    const std::size_t choice = pick(24);
    const std::string& abroad = regions.at(1 + pick(2));
    if (choice < 13) {
      write(in(regions.at(pick(3)), server));
    } else if (choice < 15) {
      add_replica(server, abroad);
    } else if (choice < 16) {
      server.engine.catalog().update_replicas(in(home, server).arn, {.deleted = {abroad}});
    } else if (choice < 17) {
      in(abroad, server).drop();
      // Its key makes it refuse the simulation's own writes.
      if (pick(2) == 0) server.create({.key = {{{"unrelated"}}}});
    } else if (choice < 19) {
      const std::array<std::optional<Duration>, 3> lags{std::nullopt, 0s, 3s};
      set_lag(server, lags.at(pick(3)));
    } else if (choice < 22) {
      server.run(deliver);
    } else {
      server.engine.jobs().run_all();
    }
  }

  void write(Server& server) {
    const std::string key(1, static_cast<char>('a' + pick(4)));
    const std::optional<Item> after =
        pick(4) == 0 ? std::nullopt : std::optional(item(key, ++last_value_));
    try {
      after ? server.put(*after) : server.erase(key);
      possible_[key].clear();
    } catch (const storage::Error&) {
      possible_.try_emplace(key, 1, std::nullopt);
      note_write(key, after);
      throw;
    }
    note_write(key, after);
  }

  // A race lets other writes in first, so a write gets its place once it is over.
  void note_write(const std::string& key, const std::optional<Item>& after) {
    possible_[key].push_back(after);
    if (after) written_.push_back(*after);
    world_.clock.advance(1s);
  }

  void check(Server& reader) override {
    for (const std::string& region : regions) {
      const std::optional<TableDescription> table = table_in(region, reader);
      if (!table) continue;
      if (table->spec.key != usual_spec().key) {
        expect(reader.scan().empty(), "no change reaches a replica's successor");
      } else if (table->latest_stream) {
        check_order(reader.records(*table->latest_stream));
      }
    }
  }

  void check_order(const std::vector<Record>& records) const {
    std::map<std::string, std::ptrdiff_t> newest;
    std::map<std::string, std::optional<Item>> images;
    for (const Record& record : records) {
      std::optional<Item>& image = images.try_emplace(record.key, record.old_image).first->second;
      expect(image == record.old_image, "each old image is the previous new image");
      image = record.new_image;
      if (!image) continue;
      const std::ptrdiff_t place = std::ranges::find(written_, *image) - written_.begin() + 1;
      expect(std::exchange(newest[record.key], place) < place,
             "no write is applied twice, or over a later one");
    }
  }

  void finish(Server& server) override {
    outcome_of([&] { set_lag(server, 0s); });
    server.engine.jobs().run_all();
    check(server);

    const Items at_home = simulation::by_key(in(home, server).scan());
    for (const auto& [key, outcomes] : possible_) {
      const auto found = at_home.find(key);
      const auto actual = found == at_home.end() ? std::nullopt : std::optional(found->second);
      expect(std::ranges::count(outcomes, actual) != 0, "the last write wins");
    }
    check_feed(server);
    for (const std::string& region : regions) {
      const std::optional<TableDescription> table = table_in(region, server);
      if (!table || table->spec.key != usual_spec().key) continue;
      expect(simulation::by_key(server.scan()) == at_home, "replicas converge");
      expect(world_.count(storage::Space::Outbox, table->id.text()) == 0,
             "outboxes and tombstones are trimmed");
    }
  }

  static void check_feed(Server& server) {
    Kinesis kinesis = server.engine.kinesis();
    const std::string start = kinesis.iterator({feed_of(server), "shardId-000000000000"});
    expect(kinesis.records(server.arn.owner, start, 1000).records.size() ==
               server.records(server.stream()).size(),
           "a change's Kinesis record commits with it");
  }

  int idle_items_;
  std::int64_t last_value_ = 0;
  // Every item that may have been put, in order.
  std::vector<Item> written_;
  // A key's last acknowledged write, and the doubtful ones since.
  std::map<std::string, std::vector<std::optional<Item>>> possible_;
};

}  // namespace

TEST_CASE("replicas converge through a fault at any commit [memory]") {
  simulation::simulate<Replicas>(Backend::SqliteMemory, 40, 4);
}

TEST_CASE("replicas converge through a fault at any commit [sqlite]") {
  simulation::simulate<Replicas>(Backend::SqliteFile, 24, 1);
}

TEST_CASE("replicas converge through a fault at any commit [postgres]") {
  simulation::simulate<Replicas>(Backend::Postgres, 20, 1);
}
