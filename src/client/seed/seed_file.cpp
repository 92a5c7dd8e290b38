#include "client/seed/seed_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/ascii.hpp"
#include "base/enum_names.hpp"
#include "client/seed/csv_items.hpp"
#include "client/seed/export_folders.hpp"
#include "client/seed/json_item.hpp"
#include "client/seed/json_rows.hpp"
#include "client/seed/text_file.hpp"

namespace freshet::client {
namespace {

enum class SeedSyntax { Json, Csv };

constexpr auto seed_extensions = enum_names<SeedSyntax>({
    {SeedSyntax::Json, ".json"},
    {SeedSyntax::Json, ".jsonl"},
    {SeedSyntax::Json, ".ndjson"},
    {SeedSyntax::Csv, ".csv"},
    {SeedSyntax::Csv, ".tsv"},
});

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

std::filesystem::path unzipped_name(const std::filesystem::path& path) {
  return extension_of(path) == ".gz" ? path.stem() : path.filename();
}

std::optional<SeedSyntax> syntax_by_name(const std::filesystem::path& path) {
  return seed_extensions.find(extension_of(unzipped_name(path)));
}

SeedSyntax syntax_of(const std::string& path, TextFile& file) {
  const std::size_t first = file.ahead().find_first_not_of(" \t\r\n");
  // An empty file has no header, but is a fine list of no JSON lines.
  if (first == std::string_view::npos) return SeedSyntax::Json;
  const bool opens_json = file.ahead()[first] == '{' || file.ahead()[first] == '[';
  return syntax_by_name(path).value_or(opens_json ? SeedSyntax::Json : SeedSyntax::Csv);
}

Descriptor open_seed(const std::string& path) {
  std::string purpose = "read " + path;
  return {path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC),
          std::move(purpose)};
}

// The copy has no name, so it goes when the process does.
std::unique_ptr<Descriptor> copy_to_disk(const std::string& path) {
  const Descriptor source = open_seed(path);
  std::string name = std::filesystem::temp_directory_path() / "freshet-XXXXXX";
  std::string purpose = "keep a copy of the input in " + name;
  auto copy = std::make_unique<Descriptor>(mkostemp(name.data(), O_CLOEXEC), std::move(purpose));
  unlink(name.c_str());
  std::string chunk(std::size_t{1} << 16, '\0');
  while (const ssize_t count = ::read(source.number(), chunk.data(), chunk.size())) {
    if (count < 0) throw std::system_error(errno, std::generic_category(), "cannot read " + path);
    copy->write(std::string_view(chunk).substr(0, count));
  }
  return copy;
}

bool is_keyed_total(const Item& item, const SeedTable& table) {
  const auto* key = item.find(table.key.attributes.front().name)->as<std::string>();
  return key != nullptr &&
         (equals_ignoring_case(*key, "total") || equals_ignoring_case(*key, "grand total") ||
          equals_ignoring_case(*key, "sum"));
}

// The message of this already has a file and a line.
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Blames the line for whatever `step` refuses.
auto at_line(std::int64_t line, const auto& step) {
  try {
    return step();
  } catch (const BadFile&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw BadLine(line, error.what());
  }
}

}  // namespace

SeedFile::SeedFile(std::string path, SeedOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  if (path_ == "-" || !std::filesystem::is_regular_file(path_)) copy_ = copy_to_disk(path_);
}

std::string SeedFile::label() const { return path_ == "-" ? "standard input" : path_; }

void SeedFile::with_text(const std::function<void(TextFile&)>& use) const {
  try {
    if (copy_) lseek(copy_->number(), 0, SEEK_SET);
    TextFile file = copy_ ? TextFile(copy_->number()) : TextFile(open_seed(path_).number());
    use(file);
  } catch (const BadLine& bad) {
    throw BadFile(fmt::format("{}:{}: {:.500}", label(), bad.line(), bad.what()));
  }
}

SeedFile::Findings SeedFile::read(const Route& route, const Visit& visit) const {
  Findings findings;
  with_text([&](TextFile& file) {
    if (syntax_of(path_, file) == SeedSyntax::Json) {
      each_json_row(file, [&](const JsonRow& row) {
        const SeedTable* table = at_line(row.line, [&] { return route(row.table); });
        if (table == nullptr) return;
        visit(*table, at_line(row.line, [&] {
          const Item item = item_from_json(row.attributes, table->key_attributes, options_.format);
          return table->checked(item, row.is_delete);
        }));
      });
    } else if (const SeedTable* table = at_line(1, [&] { return route(""); })) {
      const CsvHeader header = read_csv_header(file, *table, options_);
      for (const CsvColumn& column : header.columns) findings.headings.push_back(column.name);
      each_csv_item(file, header, options_.format, [&](std::int64_t line, const Item& item) {
        visit(*table, at_line(line, [&] { return table->checked(item); }));
        findings.totals_line = is_keyed_total(item, *table) ? std::optional(line) : std::nullopt;
      });
    }
  });
  return findings;
}

std::set<std::string> SeedFile::named_tables() const {
  std::set<std::string> names;
  // read() may be under way, and the copy has only one position.
  const off_t position = copy_ ? lseek(copy_->number(), 0, SEEK_CUR) : 0;
  with_text([&](TextFile& file) {
    if (syntax_of(path_, file) != SeedSyntax::Json) return;
    each_json_row(file, [&](const JsonRow& row) { names.emplace(row.table); });
  });
  if (copy_) lseek(copy_->number(), position, SEEK_SET);
  names.erase("");
  return names;
}

std::vector<FoundSeed> find_seed_files(const std::string& path, bool is_for_one_table,
                                       std::vector<std::string>& warnings) {
  namespace fs = std::filesystem;
  const auto stem_of = [](const fs::path& file) {
    return (syntax_by_name(file) ? unzipped_name(file).stem() : unzipped_name(file)).string();
  };
  if (path == "-" || !fs::is_directory(path)) return {{path, stem_of(path)}};

  std::vector<FoundSeed> found;
  std::map<std::string, std::set<fs::path>> exports;
  for (fs::recursive_directory_iterator entry(path); entry != fs::end(entry); ++entry) {
    const fs::path& file = entry->path();
    const std::string name = file.filename();
    const std::string named_after =
        entry.depth() == 0 ? stem_of(file) : file.lexically_relative(path).begin()->string();
    // Excel's lock files begin with ~$.
    if (name.starts_with('.') || name.starts_with("~$") || extension_of(file) == ".md") {
      entry.disable_recursion_pending();
    } else if (is_beside_export_data(file)) {
      exports[is_for_one_table ? "" : named_after].insert(file.parent_path());
    } else if (entry->is_directory() && !entry->is_symlink()) {
      continue;
    } else if (!syntax_by_name(file)) {
      warnings.push_back(fmt::format("{} is passed over: it is not JSON or CSV", file.string()));
    } else {
      found.push_back({file, named_after});
    }
  }
  for (const auto& [table, folders] : exports) check_export_folders(folders);
  if (found.empty()) warnings.push_back(fmt::format("{} has no JSON or CSV files", path));
  std::ranges::sort(found, {}, &FoundSeed::path);
  return found;
}

}  // namespace freshet::client
