#include <algorithm>
#include <set>

#include <doctest/doctest.h>

#include "engine/format/identifiers.hpp"
#include "engine/format/layout.hpp"
#include "engine/format/shard_iterator.hpp"
#include "fixture/server.hpp"

using namespace freshet;
using namespace freshet::engine;
using namespace freshet::fixture;
using enum IteratorRequest::Type;
using storage::Space;

TEST_ON_BOTH("1,000 recreations give 1,000 ARNs, with the clock frozen or set back") {
  World world(backend);
  Server server(world);
  CHECK(server.create().latest_stream->label.text() == "2030-01-01T00:00:00.000");
  std::set<std::string> arns;
  for (int i = 0; i < 1000; ++i) {
    server.drop();
    if (i == 500) {
      // Even with every trace of the earlier streams gone.
      world.clock.advance(25h);
      server.engine.jobs().run_all();
      REQUIRE(world.count(Space::Tables, "") == 0);
      world.clock.advance(-25h);
    }
    if (i > 750) world.clock.advance(-1s);
    arns.insert(server.create().latest_stream->text());
  }
  CHECK(arns.size() == 1000);
}

TEST_ON_BOTH("shard ids are new and ascend, in either form, whatever the clock does") {
  World world(backend);
  for (const ShardIdForm form : {ShardIdForm::Table, ShardIdForm::Timestamp}) {
    Server server(world, {.shards = 2, .shard_ids = form});
    const TableId id = server.create().id;
    Strings ids;
    for (int stream = 0; stream < 2; ++stream) {
      for (const Resharding resharding : {Resharding::Split, Resharding::Rollover}) {
        world.clock.advance(-1h);
        const auto opened = server.engine.lineage()
                                .reshard(server.arn.owner, server.stream(), {}, resharding)
                                .opened;
        for (const ShardId& shard : opened) ids.push_back(shard.text());
      }
      server.change([](TableSpec& spec) { spec.stream.reset(); });
      server.change([](TableSpec& spec) { spec.stream = StreamViewType::KeysOnly; });
    }
    CHECK(std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end());
    for (const std::string& shard : ids) CHECK(shard.size() == 61);
    if (form == ShardIdForm::Table) CHECK(ids[0] == "shardId-" + id.text() + "-0000000000000003");
    server.drop();
  }
}

TEST_ON_BOTH("ids and labels of another shape keep working, and are never rewritten") {
  World world(backend);
  Server server(world);
  const TableId id("legacy_table");
  const StreamLabel label("2019-05-05T05:05:05.123456+00:00");
  const ShardId shard_id("shardId-00000000000000000001-legacy");
  const Position start = Position::at(world.clock.now() - 1h);
  const Table table{
      .id = id, .arn = server.arn, .version = 1, .spec = usual_spec(), .latest_stream = label};
  const Head head{
      .version = 1, .last_position = start, .last_shard = 1, .open_shards = {{1, 0, start}}};
  const StreamArn arn = table.stream_arn(label);
  world.forge(
      {{layout::name(server.arn), encode(Name{id})},
       {layout::table(id), encode(table)},
       {layout::head(id), head.encode()},
       {layout::stream(arn),
        encode(Stream{server.arn.table, label, id, table.spec.key, *table.spec.stream})},
       {layout::shard(id, label, shard_id),
        encode(Shard{
            .id = shard_id, .number = 1, .stream = label, .start = start, .trimmed = start})}});

  server.put(item("a"));
  server.engine.lineage().reshard(server.arn.owner, arn, shard_id, Resharding::Rollover);
  server.erase("a");
  server.engine.jobs().run_all();

  CHECK(StreamArn::parse(server.stream().text()) == arn);
  CHECK(server.describe().id == id);
  CHECK(server.events() == Strings{"INSERT", "REMOVE"});
  const auto shards = server.shards(arn);
  REQUIRE(shards.size() == 2);
  CHECK(shards[0].id == shard_id);
  CHECK(shards[1].parent == shard_id);
}

TEST_ON_BOTH("sequence numbers rise, and LATEST misses nothing, with the clock set back") {
  World world(backend);
  Server server(world);
  server.create();
  server.put(item("a"));
  const StreamArn stream = server.stream();
  std::string latest = server.iterator(stream, server.shards(stream)[0].id, Latest);
  world.clock.advance(-5min);
  Server(world).put(item("b"));

  const auto all = server.records(stream);
  CHECK(all.at(0).sequence_number < all.at(1).sequence_number);
  const auto later = server.drain(latest);
  REQUIRE(later.size() == 1);
  CHECK(later[0].key == "b");
}

TEST_ON_BOTH("an iterator lasts 15 minutes from its own issue") {
  World world(backend);
  Server server(world);
  const StreamArn stream = *server.create().latest_stream;
  std::string renewed = server.iterator(stream, server.shards(stream)[0].id, Latest);
  std::string first = renewed;
  world.clock.advance(15min);
  server.drain(renewed);
  world.clock.advance(1s);
  CHECK(outcome_of([&] { server.drain(first); }) == "ExpiredIteratorException");
  CHECK(outcome_of([&] { server.drain(renewed); }) == "OK");
}

TEST_ON_BOTH("a forged iterator cannot reach another account's records") {
  World world(backend);
  Server victim(world);
  Server forger(world);
  forger.arn.owner.account = "111111111111";
  const auto iterator_of = [](Server& server) {
    const StreamArn stream = *server.create().latest_stream;
    return ShardIterator::decode(server.iterator(stream, server.shards(stream)[0].id, TrimHorizon));
  };
  ShardIterator stolen = iterator_of(victim);
  ShardIterator own = iterator_of(forger);
  victim.put(item("secret"));

  ShardIterator own_stream = stolen;
  own_stream.stream = own.stream;
  own.table = stolen.table;
  for (const ShardIterator& forged : {stolen, own_stream, own}) {
    std::string text = forged.encode();
    CHECK(outcome_of([&] { forger.drain(text); }) == "ResourceNotFoundException");
  }
}

TEST_ON_BOTH("a line of shards can be split past the last hash") {
  World world(backend);
  Server server(world);
  const StreamArn stream = *server.create().latest_stream;
  ShardId leftmost = server.shards(stream)[0].id;
  for (int split = 0; split < 40; ++split) {
    leftmost = server.engine.lineage()
                   .reshard(server.arn.owner, stream, leftmost, Resharding::Split)
                   .opened[0];
  }
  server.engine.lineage().reshard(server.arn.owner, stream, {}, Resharding::Rollover);
  server.put_many(50);
  CHECK(server.events().size() == 50);
}

TEST_CASE("a sequence number belongs to one shard") {
  for (const ShardNumber number : {ShardNumber{7}, ShardNumber{100'000}}) {
    const Shard shard{.number = number, .start = {1'900'000'000'000'000}};
    const Position later{shard.start.micros + 5};
    CHECK(sequence_number(later, number).size() == 21);
    CHECK(position_of(sequence_number(later, number), shard) == later);
    CHECK(position_of(sequence_number(later, number + 1), shard) == std::nullopt);
    CHECK(position_of(sequence_number(shard.start.previous(), number), shard) == std::nullopt);
    CHECK(position_of(std::string(21, '0'), shard) == std::nullopt);
    const Number below = Number::parse(sequence_number(shard.start, number)) - Number::of(1);
    CHECK(position_of(below.text(), shard) == shard.start.previous());
  }
}

TEST_ON_BOTH("the hot tier answers without a scan, and never hides another server's writes") {
  World world(backend);
  Server server(world);
  Server other(world);
  server.create();
  server.tag("freshet:hot-tier", "1MB");
  const StreamArn stream = server.stream();
  std::string iterator = server.iterator(stream, server.shards(stream)[0].id, TrimHorizon);

  server.put(item("a"));
  CHECK(server.drain(iterator).size() == 1);
  CHECK(server.store.rows_scanned(Space::Records) == 0);

  other.put(item("b"));
  server.put(item("c"));
  other.put(item("d"));
  server.store.once(Point::BeforeCommit, [] { throw storage::Error("disk full"); });
  CHECK_THROWS_AS(server.put(item("uncommitted")), storage::Error);
  Strings keys;
  for (const Record& record : server.drain(iterator)) keys.push_back(record.key);
  CHECK(keys == Strings{"b", "c", "d"});
}

TEST_ON_BOTH("the hot tier keeps within its limits, and goes with its tag") {
  World world(backend);
  Server server(world, {.hot_tier_cap_bytes = 8192});
  const HotTier& tier = server.context().hot_tier;
  server.create();
  server.tag("freshet:hot-tier", "2KB");
  server.put_many(100);
  CHECK(tier.bytes() > 1024);
  CHECK(tier.bytes() <= 2048);

  server.tag("freshet:hot-tier", "1GB");
  server.put_many(300);
  CHECK(tier.bytes() > 4096);
  CHECK(tier.bytes() <= 8192);
  CHECK(server.events().size() == 300);

  const auto untag = [](TableSpec& spec) { spec.tags.clear(); };
  SUBCASE("removed here") { server.change(untag); }
  SUBCASE("removed on another server") {
    Server(world).change(untag);
    server.engine.jobs().run_all();
  }
  CHECK(tier.bytes() == 0);
}

TEST_ON_BOTH("the hot tier does not outlast a trim") {
  World world(backend);
  Server server(world, {.retention = 1min});
  server.create();
  server.tag("freshet:hot-tier", "1MB");
  std::string iterator =
      server.iterator(server.stream(), server.shards(server.stream())[0].id, TrimHorizon);
  server.put(item("a"));
  world.clock.advance(2min);
  server.run(engine::enforce_retention);
  CHECK(outcome_of([&] { server.drain(iterator); }) == "TrimmedDataAccessException");
  CHECK(server.events().empty());
}

TEST_ON_BOTH("the hot tier does not serve a commit that the database has lost") {
  World world(backend);
  Server server(world);
  const TableId id = server.create().id;
  server.tag("freshet:hot-tier", "1MB");
  const auto before = world.rows_of(id);
  server.put(item("lost"));

  storage::Batch failover;
  for (const auto& [row, value] : world.rows_of(id)) {
    failover.push_back({row, before.contains(row) ? std::optional(before.at(row)) : std::nullopt});
  }
  world.overwrite(failover);
  Server(world).put(item("kept"));
  const auto records = server.records(server.stream());
  REQUIRE(records.size() == 1);
  CHECK(records[0].key == "kept");
}
