#include "cli/dynamodb_local.hpp"

#include <iterator>
#include <sstream>
#include <stdexcept>

#include <doctest/doctest.h>

namespace freshet::cli {
namespace {

using Words = std::vector<std::string>;

Words split(const std::string& line) {
  std::istringstream in(line);
  return {std::istream_iterator<std::string>(in), {}};
}

std::optional<DynamoDbLocal> translate(const std::string& line, const std::string& variable = "") {
  return translate_dynamodb_local(split(line),
                                  [&](const std::string& name) { return name == variable; });
}

const std::string java = "java -jar DynamoDBLocal.jar ";
const std::string mode =
    "--allow-anonymous --shards=1 --shard-lifetime=0s --shard-ids=timestamp --test-controls ";

TEST_CASE("DynamoDB Local's command lines become serve's arguments") {
  const std::initializer_list<std::pair<std::string, std::string>> cases = {
      {java, ""},
      {"freshet -jar DynamoDBLocal.jar -inMemory", "--db=:memory:"},
      {java + "-sharedDb -dbPath ./data", "--shared --db=./data/freshet.db"},
      {java + "-dbPath /data/ -optimizeDbBeforeStartup -disableTelemetry", "--db=/data/freshet.db"},
      {java + "-cors http://a,http://b --port 8001", "--port=8001 --cors=http://a,http://b"},
      {"freshet -Djava.library.path=./lib -Xmx1G -jar /opt/DynamoDBLocal.jar -sharedDb",
       "--shared"},
  };
  const std::string always = "serve --host=0.0.0.0 " + mode;
  for (const auto& [line, arguments] : cases) {
    INFO(std::string(line));
    CHECK(translate(line)->arguments == split(always + arguments));
  }
}

TEST_CASE("Freshet's own command lines are left alone") {
  for (const char* line : {"", "freshet", "freshet --help", "freshet serve --db -jar"})
    CHECK_FALSE(translate(line));
}

TEST_CASE("a variable overrides the mode's default, but not a flag") {
  CHECK(translate(java, "FRESHET_HOST")->arguments == split("serve " + mode));
  CHECK(translate(java + "-inMemory", "FRESHET_DB")->arguments.back() == "--db=:memory:");
}

TEST_CASE("the data folder is known whenever DynamoDB Local would have used one") {
  CHECK(translate(java)->folder == ".");
  CHECK(translate(java + "-dbPath data")->folder == "data");
  CHECK_FALSE(translate(java + "-inMemory")->folder);
  CHECK_FALSE(translate(java, "FRESHET_DB")->folder);
}

TEST_CASE("a mistake in DynamoDB Local's command line is named") {
  const std::initializer_list<std::pair<std::string, const char*>> cases = {
      {"/usr/local/bin/java -version", "not Java"},
      {"freshet -jar", "not Java"},
      {"java -jar Other.jar", "not Java"},
      {java + "-shareDb", "no flag \"-shareDb\""},
      {java + "-port", "-port needs a value"},
      {java + "-dbPath -sharedDb", "-dbPath needs a value"},
      {java + "-inMemory -dbPath data", "cannot be used together"},
  };
  for (const auto& [line, complaint] : cases)
    CHECK_THROWS_WITH_AS(translate(line), doctest::Contains(complaint), std::invalid_argument);
}

TEST_CASE("-version and -help answer whatever other flags there are") {
  for (const char* others : {"", "-port 8000", "-inMemory -dbPath data", "-unknown", "-port"}) {
    INFO(std::string(others));
    CHECK(translate(java + others + " -version")->answer.value_or("").starts_with("freshet 0."));
    CHECK(translate(java + "--help " + others)->answer.value_or("").starts_with("Usage:"));
  }
}

TEST_CASE("a flag whose effect is missing draws a warning") {
  CHECK(translate(java + "-disableTelemetry")->warnings.empty());
  CHECK(translate(java + "-delayTransientStatuses")->warnings.size() == 1);
}

}  // namespace
}  // namespace freshet::cli
