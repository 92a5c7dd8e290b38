#pragma once

#include <string>
#include <vector>

namespace freshet::client {

struct CopyOptions {
  std::string from;
  std::string to;
  // Empty for the source's region.
  std::string to_region;
  // Empty for all.
  std::vector<std::string> tables;
};

// Copies tables between two endpoints. Changes nothing if the destination has one of them.
int run_copy(const CopyOptions&);

}  // namespace freshet::client
