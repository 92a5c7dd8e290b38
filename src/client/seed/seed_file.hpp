#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"
#include "client/seed/options.hpp"
#include "client/seed/seed_table.hpp"
#include "client/seed/text_file.hpp"

namespace freshet::client {

// A file of items, in any form. It is read once to check it, and again to write it.
class SeedFile {
 public:
  // Gives the table for rows that name this one, or that name none if it is empty. Null passes the
  // rows over, and std::runtime_error refuses them.
  using Route = std::function<const SeedTable*(std::string_view named)>;
  using Visit = std::function<void(const SeedTable&, SeedRow)>;

  // What a reading learns of a CSV file, besides its rows.
  struct Findings {
    std::vector<std::string> headings;
    // The last row's line, if that row looks like a spreadsheet's totals.
    std::optional<std::int64_t> totals_line;
  };

  // Standard input, which is "-", and pipes can be read only once, so they are copied to disk.
  SeedFile(std::string path, SeedOptions options);

  // What messages call it.
  std::string label() const;

  // These throw std::runtime_error with the file, the line and the cause of a bad row.
  Findings read(const Route& route, const Visit& visit) const;
  std::set<std::string> named_tables() const;

 private:
  void with_text(const std::function<void(TextFile&)>& use) const;

  std::string path_;
  SeedOptions options_;
  std::unique_ptr<Descriptor> copy_;
};

struct FoundSeed {
  std::string path;
  // The name that the file has without its extensions, or that the subfolder which holds it has.
  std::string named_after;
};

// The path itself or, for a folder, the files of items beneath it, in order of name. Others that
// could be mistaken for such files get a warning. Unless all are for one table, each subfolder may
// hold an export.
std::vector<FoundSeed> find_seed_files(const std::string& path, bool is_for_one_table,
                                       std::vector<std::string>& warnings);

}  // namespace freshet::client
