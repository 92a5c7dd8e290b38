#include "cli/database_commands.hpp"

#include <cstdio>
#include <memory>

#include <fmt/format.h>

#include "base/printable.hpp"
#include "cli/database.hpp"
#include "cli/flag_set.hpp"
#include "cli/serve.hpp"
#include "engine/check/check.hpp"
#include "engine/check/salvage.hpp"

namespace freshet::cli {
namespace {

struct DatabaseArguments {
  std::string database = ServeOptions().database;
  // The command's one positional argument, if it has one.
  std::string operand;
};

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

int run_backup(const DatabaseArguments& arguments) {
  back_up_database(arguments.database, arguments.operand);
  return 0;
}

int run_check(const DatabaseArguments& arguments) {
  const engine::CheckSummary found = engine::check_database(
      *view_database(arguments.database),
      [](const std::string& fault) { fmt::print("{}\n", printable(fault)); });
  fmt::print("Checked {}, {} and {}: {}\n", counted(found.tables, "table"),
             counted(found.items, "item"), counted(found.records, "stream record"),
             found.faults == 0 ? "no faults" : counted(found.faults, "fault"));
  return found.faults == 0 ? 0 : 1;
}

int run_salvage(const DatabaseArguments& arguments) {
  std::size_t sound = 0;
  const engine::Unsalvaged lost = engine::salvage_items(
      *view_database(arguments.database), TableId(arguments.operand), [&](const StoredItem& item) {
        fmt::print("{{\"Item\":{}}}\n", printable(item.json()));
        ++sound;
      });
  if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write the items");
  fmt::print(stderr, "Printed {}, and passed over {}\n", counted(sound, "sound item"),
             counted(lost.damaged_items, "damaged one"));
  if (lost.met_damaged_pages) fmt::print(stderr, "More were lost, on damaged pages of the file\n");
  return 0;
}

}  // namespace

void add_database_commands(CLI::App& app, std::function<int()>& action) {
  const auto arguments = std::make_shared<DatabaseArguments>();
  const auto add = [&](const char* name, const char* summary, const std::string& example,
                       int (*run)(const DatabaseArguments&)) {
    CLI::App* command = app.add_subcommand(name, summary);
    command->footer("Example:\n  " + example);
    FlagSet(*command).text("--db", "DATABASE", arguments->database, "The database (freshet.db)");
    command->callback([&action, arguments, run] { action = [=] { return run(*arguments); }; });
    return command;
  };
  add("backup", "Copy a SQLite database, even while it is served",
      "freshet backup --db freshet.db copy.db", run_backup)
      ->add_option("FILE", arguments->operand, "The copy, which must not exist")
      ->required();
  add("check", "Look for damage in a database, even while it is served",
      "freshet check --db freshet.db", run_check);
  add("salvage", "Print the sound items of a damaged table",
      "freshet salvage --db freshet.db TABLE_ID > items.jsonl", run_salvage)
      ->add_option("TABLE_ID", arguments->operand, "The table's id, as check prints it")
      ->required();
}

}  // namespace freshet::cli
