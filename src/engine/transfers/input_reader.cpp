#include "engine/transfers/input_reader.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/log.hpp"

namespace freshet::engine {
namespace {

constexpr std::size_t max_objects = 50'000;
constexpr std::int64_t max_bulk_object_bytes = std::int64_t{5} << 30;
// A parsed item can take thirty times the size of its text.
constexpr std::int64_t input_bytes_per_step = std::int64_t{1} << 20;

Input& input_of(Transfer& transfer) {
  auto* bulk_put = std::get_if<BulkPut>(&transfer.work);
  return bulk_put != nullptr ? bulk_put->input : std::get<Import>(transfer.work).input;
}

TransferFailed object_has_changed(std::string_view key) {
  return {"ObjectModifiedInS3DuringImport",
          fmt::format("The object {} was changed or removed while it was being read", key)};
}

// A header without the key is most often a sign of another delimiter, or of a title above it.
void check_header(const std::vector<std::string>& header, const std::vector<KeyAttribute>& key) {
  for (const KeyAttribute& attribute : key) {
    if (std::ranges::count(header, attribute.name) != 0) continue;
    throw s3::BadContent(
        fmt::format("the header has no column '{}', only {:.200}; check the Delimiter, letter case "
                    "and any title above it",
                    attribute.name, fmt::format("{}", header)));
  }
  std::set<std::string_view> names;
  for (const std::string& name : header) {
    if (name.empty() || names.insert(name).second) continue;
    throw s3::BadContent(fmt::format("the header has the column '{:.200}' twice", name));
  }
}

}  // namespace

InputReader::InputReader(Step& step)
    : is_bulk_put_(step.row.transfer.arn.kind == TransferKind::BulkPut),
      input_(input_of(step.row.transfer)),
      bucket_(step.bucket(input_.source)),
      objects_(bucket_.list(input_.source.prefix.value_or(""), max_objects + 1)),
      progress_(step.row.input) {
  if (objects_.size() > max_objects) {
    throw TransferFailed("S3ObjectsCountLimitExceeded",
                         fmt::format("The prefix has more than {} objects", max_objects));
  }
  if (is_bulk_put_) {
    // Its own reports may be under the prefix by now.
    const std::string& id = step.row.transfer.arn.id;
    std::erase_if(objects_, [&](const s3::Object& object) {
      return object.key.find(id) != std::string::npos;
    });
    for (const s3::Object& object : objects_) {
      if (object.bytes <= max_bulk_object_bytes) continue;
      throw TransferFailed("InputObjectTooLarge", fmt::format("{} is over 5 GB", object.key));
    }
  } else {
    spec_ = step.work<Import>().spec;
  }
  if (progress_.place) resume(*progress_.place);
}

void InputReader::resume(const ObjectPlace& place) {
  const std::string key = from_base64(place.key).value_or("");
  while (current_ < objects_.size() && objects_[current_].key < key) {
    bytes_before_current_ += objects_[current_++].bytes;
  }
  if (current_ == objects_.size() || objects_[current_].etag != place.etag) {
    throw object_has_changed(key);
  }
  if (place.offset == 0) return;
  try {
    open_object();
    reader_->advance(place.offset - reader_->offset());
  } catch (const s3::BadContent&) {
    throw object_has_changed(key);
  }
}

std::vector<InputItem> InputReader::read_on(std::size_t max_items) {
  std::vector<InputItem> items;
  // An empty object counts as a turn, so that thousands of them take several steps.
  std::int64_t bytes = 0;
  for (std::size_t turn = 0; turn < max_items && bytes < input_bytes_per_step; ++turn) {
    if (!progress_.place) point_at_current();
    if (progress_.has_ended) break;
    const std::int64_t offset = progress_.place->offset;
    if (std::optional<InputItem> item = read_item()) items.push_back(*std::move(item));
    if (!reader_) {
      check_current_is_unchanged();
      bytes_before_current_ += objects_[current_++].bytes;
      point_at_current();
    } else {
      progress_.place->offset = reader_->offset();
      bytes += reader_->offset() - offset;
    }
  }
  if (reader_) check_current_is_unchanged();
  return items;
}

// Unlike an object of S3's, a file can be overwritten while it is open.
void InputReader::check_current_is_unchanged() const {
  if (!bucket_.still_has(objects_[current_])) throw object_has_changed(objects_[current_].key);
}

std::vector<InputItem> InputReader::read(Step& step, std::size_t max_items) {
  std::vector<InputItem> items =
      put_back_.empty() ? read_on(max_items) : std::exchange(put_back_, {});
  step.row.input = noted_ = progress_;
  Input& counts = input_of(step.row.transfer);
  if (!counts.total_bytes) {
    counts.total_bytes = 0;
    for (const s3::Object& object : objects_) *counts.total_bytes += object.bytes;
  }
  counts.processed_bytes = bytes_before_current_ + (reader_ ? reader_->stored_bytes_read() : 0);
  counts.processed_items += std::ssize(items);
  return items;
}

void InputReader::put_back(Step& step, std::vector<InputItem>& items, std::size_t kept) {
  const auto first = items.begin() + static_cast<std::ptrdiff_t>(kept);
  if (first == items.end()) return;
  noted_.place =
      ObjectPlace{to_base64(first->object->key), first->object->etag, first->offset, first->index};
  noted_.has_ended = false;
  noted_.abandoned.resize(first->abandoned_before);
  step.row.input = noted_;
  input_of(step.row.transfer).processed_items -= items.end() - first;
  std::move(first, items.end(), std::back_inserter(put_back_));
  items.erase(first, items.end());
}

void InputReader::point_at_current() {
  progress_.has_ended = progress_.has_ended || current_ == objects_.size();
  progress_.place.reset();
  if (progress_.has_ended) return;
  progress_.place = ObjectPlace{to_base64(objects_[current_].key), objects_[current_].etag};
}

void InputReader::open_object() {
  check_current_is_unchanged();
  reader_.emplace(bucket_.open(objects_[current_].key), input_.compression);
  csv_ = input_.csv;
  while (csv_ && csv_->header.empty() && skip_empty_lines(*reader_)) {
    csv_->header = read_csv_cells(*reader_, csv_->delimiter.at(0));
    if (!csv_->header.empty()) check_header(csv_->header, spec_.key.attributes);
  }
}

// Closes the object at its end, or at a line that cannot be parsed.
std::optional<InputItem> InputReader::read_item() {
  InputItem item{&objects_[current_], progress_.place->items, progress_.place->offset,
                 progress_.abandoned.size()};
  try {
    if (!reader_) open_object();
    if (!skip_empty_lines(*reader_)) {
      reader_.reset();
      return std::nullopt;
    }
    if (csv_) {
      item.write = read_csv_put(*reader_, *csv_, spec_.attribute_definitions);
    } else {
      item.write = read_json_put(*reader_, is_bulk_put_);
    }
    if (!item.write) return std::nullopt;
  } catch (const ApiError& error) {
    item.problem = error.message();
  } catch (const s3::BadContent& error) {
    item.problem = fmt::format("The rest of the object is dropped: {}", error.what());
    give_up_object(error.what());
  }
  ++progress_.place->items;
  return item;
}

void InputReader::give_up_object(std::string_view problem) {
  bool has_more = true;
  try {
    has_more = !reader_ || skip_empty_lines(*reader_);
  } catch (const s3::BadContent& error) {
    log::debug(error.what());
  }
  reader_.reset();
  if (!has_more) return;
  if (progress_.abandoned.empty()) {
    progress_.first_problem = fmt::format("{}: {}", objects_[current_].key, problem);
  }
  progress_.abandoned.push_back(*progress_.place);
}

}  // namespace freshet::engine
