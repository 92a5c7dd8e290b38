#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/transfers/input_items.hpp"
#include "engine/transfers/step.hpp"

namespace freshet::engine {

struct InputItem {
  const s3::Object* object = nullptr;
  // Counts from 0 within the object.
  std::int64_t index = 0;
  // Where to resume in order to read it again, and how many objects had been abandoned by then.
  std::int64_t offset = 0;
  std::size_t abandoned_before = 0;
  // Absent if the item is invalid, and then `problem` says why.
  std::optional<InputPut> write;
  std::string problem;
};

// Reads the objects of an import or a bulk put in order of key, from where its row has got to.
// Calls throw TransferFailed, or std::system_error if the bucket cannot be read.
class InputReader {
 public:
  explicit InputReader(Step& step);

  // What it last noted in a row.
  const InputProgress& progress() const { return noted_; }
  const std::vector<s3::Object>& objects() const { return objects_; }

  // Reads the next items, and notes in the step's row how far it has come.
  std::vector<InputItem> read(Step& step, std::size_t max_items);
  // Takes back all but the first `kept` of those items, for the next step.
  void put_back(Step& step, std::vector<InputItem>& items, std::size_t kept);

 private:
  std::vector<InputItem> read_on(std::size_t max_items);
  void check_current_is_unchanged() const;
  void resume(const ObjectPlace& place);
  void point_at_current();
  void open_object();
  std::optional<InputItem> read_item();
  void give_up_object(std::string_view problem);

  bool is_bulk_put_;
  Input input_;
  // An import's, which gives the types of its CSV columns.
  TableSpec spec_;
  s3::Bucket bucket_;
  std::vector<s3::Object> objects_;
  InputProgress progress_;
  // It is behind `progress_` by the items that have been put back.
  InputProgress noted_;
  std::vector<InputItem> put_back_;
  // The position in `objects_` of the one that is being read, or is next.
  std::size_t current_ = 0;
  std::int64_t bytes_before_current_ = 0;
  std::optional<s3::ObjectReader> reader_;
  // With the header of the current object.
  std::optional<CsvFormat> csv_;
};

}  // namespace freshet::engine
