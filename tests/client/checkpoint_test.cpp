#include "client/consumer/checkpoint.hpp"

#include <filesystem>

#include <doctest/doctest.h>

#include "auth/text_file.hpp"
#include "client/consumer/stream_listing.hpp"
#include "support/scratch_file.hpp"

namespace freshet::client {
namespace {

using doctest::Contains;

const Checkpoint sample{.table = "orders",
                        .stream_arn = "arn:aws:dynamodb:r:1:table/orders/stream/label",
                        .not_before = 7,
                        .shards = {{"a", {.finished = true}}, {"b", {"012"}}, {"c", {}}}};

std::string sample_with(std::string_view from, std::string_view to) {
  std::string text = sample.json();
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("a checkpoint comes back as it was saved, to one user at a time") {
  const ScratchFile scratch;
  const std::string link = scratch.path() + "-link";
  std::filesystem::create_symlink(scratch.path(), link);
  {
    const CheckpointFile file(link, "orders");
    CHECK_FALSE(file.found());
    file.save(sample);
    CHECK_THROWS_WITH(CheckpointFile(scratch.path(), "orders"), Contains("another trigger"));
  }
  CHECK(CheckpointFile(scratch.path(), "orders").found() == sample);
  CHECK(CheckpointFile(ScratchFile("\uFEFF" + sample.json() + "\r\n").path(), "orders").found() ==
        sample);
}

TEST_CASE("a checkpoint is written and read in the released format") {
  const std::string released =
      R"({"version":1,"table":"orders","stream":"arn:aws:dynamodb:r:1:table/orders/stream/label",)"
      R"("notBefore":7,"shards":{"a":"finished","b":"012","c":"unread"}})";
  CHECK(sample.json() == released);
  CHECK(Checkpoint::parse(released) == sample);
}

TEST_CASE("a file that is not this table's checkpoint is refused and left alone") {
  for (const auto& [text, fault] : std::initializer_list<std::pair<std::string, const char*>>{
           {sample.json().substr(0, 40), "it is not JSON"},
           {std::string(100'000, '[') + std::string(100'000, ']'), "it is not JSON"},
           {sample_with(":7,", ":7.5,"), "not a whole number"},
           {"[]", R"("version" is missing)"},
           {sample_with(":1,", ":2,"), "another version"},
           {sample_with("table/orders", "table/others"), "not the ARN"},
           {sample_with(R"("012")", "12"), "shard b must have"},
           {sample_with("unread", "new"), "shard c must have"},
           {Checkpoint{.table = "others"}.json(), "it belongs to table others"},
       }) {
    const ScratchFile scratch(text);
    CHECK_THROWS_WITH(CheckpointFile(scratch.path(), "orders"), Contains(fault));
    CHECK((auth::read_text_file(scratch.path()) == text));
  }
  const ScratchFile scratch;
  CHECK_THROWS_WITH(CheckpointFile(std::filesystem::path(scratch.path()).parent_path(), "orders"),
                    Contains("not a regular file"));
  CHECK_THROWS_WITH(CheckpointFile(scratch.path() + "-folder/file", "orders"),
                    Contains("No such file"));
}

TEST_CASE("a shard is read only after its parent, and a vanished one is reported if unfinished") {
  const StreamListing listing{.shards = {{"b", "a"}, {"d", "b"}, {"e", "c"}, {"f", "d"}}};
  Checkpoint checkpoint = sample;
  const auto readable = [&] {
    std::string ids;
    for (const Shard& shard : readable_shards(checkpoint, listing)) ids += shard.id;
    return ids;
  };
  CHECK(reconcile(checkpoint, listing) == std::vector<std::string>{"c"});
  CHECK(checkpoint.shards.at("b").sequence_number == "012");
  CHECK(readable() == "be");
  checkpoint.shards["b"].finished = true;
  CHECK(readable() == "de");
}

}  // namespace
}  // namespace freshet::client
