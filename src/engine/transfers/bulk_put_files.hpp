#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/transfers/input_reader.hpp"

// The reports and the manifest of a bulk put, in AWS's layout.
namespace freshet::engine {

// What one step has to report.
class BulkPutReports {
 public:
  explicit BulkPutReports(Step& step) : step_(step), work_(step.work<BulkPut>()) {}

  void add_error(const InputItem& item);
  // `old_item` is null if there was none.
  void add_failed_condition(const InputItem& item, const StoredItem* old_item);
  void stage(const s3::Bucket& bucket);

 private:
  Step& step_;
  const BulkPut& work_;
  std::string errors_;
  std::string failed_conditions_;
};

void stage_bulk_put_manifest(Step& step, const s3::Bucket& bucket,
                             const std::vector<s3::Object>& objects);

}  // namespace freshet::engine
