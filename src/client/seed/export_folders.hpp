#pragma once

#include <filesystem>
#include <set>

namespace freshet::client {

// Whether an export puts a file of this name beside its data.
bool is_beside_export_data(const std::filesystem::path& file);

// Takes the folders that have such files, and whose rows are all for one table. Throws unless that
// is one full export with all of its data, since loading anything else would give a wrong table.
void check_export_folders(const std::set<std::filesystem::path>& folders);

}  // namespace freshet::client
