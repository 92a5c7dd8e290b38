#pragma once

#include <string>
#include <vector>

namespace freshet::client {

struct CopyOptions {
  std::string from;
  std::string to;
  // If this is empty, the source's region is used.
  std::string to_region;
  // If none is named, all are copied.
  std::vector<std::string> tables;
};

// Copies tables between two endpoints. Changes nothing if the destination has one of them.
int run_copy(const CopyOptions& options);

}  // namespace freshet::client
