#include "client/seed/seed_plan.hpp"

#include <filesystem>
#include <fstream>
#include <map>

#include <doctest/doctest.h>

#include "client/seed/rows.hpp"
#include "client/seed/seeds.hpp"
#include "model/seeding_tag.hpp"

namespace freshet::client {
namespace {

using RowCounts = std::map<std::string, std::int64_t>;

struct SeedFolder {
  SeedFolder(std::initializer_list<std::pair<std::string, std::string>> files) {
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((path / name).parent_path());
      std::ofstream(path / name) << text;
    }
  }

  SeedPlan plan(const std::string& table = "", const SeedOptions& options = {}) const {
    return SeedPlan({{path, table}}, tables, options, {});
  }

  ScratchFile scratch;
  std::filesystem::path path = scratch.path() + "s";
  std::vector<SeedTable> tables{seed_table("id", "shop.orders", "Orders"),
                                seed_table("id", "users-dev", "UsersTable9725E9C8")};
};

TEST_CASE("A seed file is named after its table or the logical id, or lies in such a folder") {
  const SeedFolder folder{{"shop.orders.json", R"([{"id": "a"}])"},
                          {"orders.CSV", "id\nb"},
                          {"Orders/data/1.jsonl", R"({"id": "c"})"},
                          {"Orders/manifest-files.json", R"({"dataFileS3Key": "data/1.jsonl"})"},
                          {"UsersTable.tsv", "id\nd"},
                          {".hidden/x.json", "not items"},
                          {"README.md", "not items"},
                          {"users.xlsx", "not items"}};
  const SeedPlan plan = folder.plan();
  CHECK(plan.rows() == RowCounts{{"shop.orders", 3}, {"users-dev", 1}});
  REQUIRE(plan.warnings().size() == 1);
  CHECK(plan.warnings()[0].find("users.xlsx is passed over") != std::string::npos);
}

TEST_CASE("A seed file's content may name its tables") {
  const std::string both = R"({"Orders": [{"id": "a"}, {"id": "b"}], "users-dev": [{"id": "c"}]})";
  const SeedFolder folder{{"users-dev.json", both}};
  CHECK(folder.plan().rows() == RowCounts{{"shop.orders", 2}, {"users-dev", 1}});

  const SeedPlan for_one = folder.plan("Orders");
  CHECK(for_one.rows() == RowCounts{{"shop.orders", 2}});
  CHECK(for_one.warnings().size() == 1);

  const SeedFolder from_another_stage{{"users-dev.json", R"({"users-prod": [{"id": "a"}]})"}};
  CHECK(from_another_stage.plan().rows() == RowCounts{{"users-dev", 1}});
}

TEST_CASE("Seeds that have no table are refused") {
  const auto refuses = [](const SeedFolder& folder, const char* words, const char* table = "") {
    CHECK_THROWS_WITH(folder.plan(table), doctest::Contains(words));
  };
  refuses({{"order.csv", "id\na"}}, "there is no order, and the tables are shop.orders (Orders), ");
  refuses({{"all.json", "{\"Orders\": [{\"id\": \"a\"}],\n\"x\": [{}]}"}}, "all.json:2: this row");
  refuses({{"a.json", R"({"x": [{}], "y": [{}]})"}}, "none is for shop.orders", "Orders");
  refuses({{"a.csv", "id\na"}}, "is for a table Order,", "Order");

  SeedFolder twins{{"orders.csv", "id\na"}};
  twins.tables.push_back(seed_table("id", "ORDERS"));
  refuses(twins, "more than one table");
}

TEST_CASE("A column type that no file uses is taken for a slip") {
  const SeedFolder folder{{"Orders.csv", "id,price\na,1"}, {"users-dev.csv", "id\na"}};
  CHECK(folder.plan("", {.column_types = {{"price", ValueType::Number}}}).rows().size() == 2);
  CHECK_THROWS_WITH(folder.plan("", {.column_types = {{"prize", ValueType::Number}}}),
                    doctest::Contains("\"prize\""));
}

TEST_CASE("An empty file and a last row of totals each get a warning") {
  const SeedFolder folder{{"Orders.csv", "id,n\na,1\nTotal,1\n"}, {"users-dev.csv", ""}};
  const std::string path = folder.path;
  CHECK(
      folder.plan().warnings() ==
      std::vector{path + "/Orders.csv:3: this looks like a row of totals, but is taken for an item",
                  path + "/users-dev.csv has no rows"});
}

TEST_CASE("Only a table that has seeds is marked for seeding") {
  const SeedFolder folder{{"Orders.csv", "id\na"}, {"users-dev.json", "[]"}};
  const Seeds seeds({{folder.path}}, folder.tables);
  Json orders = Json::parse(R"({"TableName": "shop.orders", "Tags": [{"Key": "team"}]})");
  Json users{{"TableName", "users-dev"}};
  seeds.mark(orders);
  seeds.mark(users);
  CHECK(orders["Tags"].size() == 2);
  CHECK(text_at(orders["Tags"][1], {"Key"}) == seeding_tag);
  CHECK_FALSE(users.contains("Tags"));
}

}  // namespace
}  // namespace freshet::client
