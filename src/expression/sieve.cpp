#include "expression/sieve.hpp"

#include <utility>

#include "model/stored_json.hpp"

namespace freshet::expression {

// One pass over one item. Each cut_ function appends what is wanted of the thing at the cursor,
// and returns whether that was anything. If not, its caller takes back what it appended.
class Sieve::Cutter {
 public:
  Cutter(const Sieve& sieve, const StoredItem& item)
      : places_(sieve.places_), paths_left_(sieve.path_count_), cursor_(item.json()) {}

  std::string cut() && {
    constexpr std::size_t usual_bytes = 256;
    out_.reserve(usual_bytes);
    return cut_members(places_.front()) ? std::move(out_) : "{}";
  }

 private:
  bool cut_value(const Place& place) {
    if (place.is_wanted_whole) {
      out_ += cursor_.take_value();
      --paths_left_;
      return true;
    }
    if (!cursor_.is_at_map_or_list()) {
      cursor_.take_value();
      return false;
    }
    out_ += cursor_.take_type();
    const bool is_any_kept = cursor_.peek() == '{' ? cut_members(place) : cut_elements(place);
    out_ += '}';
    cursor_.leave_value();
    return is_any_kept;
  }

  bool cut_members(const Place& place) {
    out_ += '{';
    bool is_any_kept = false;
    while (paths_left_ != 0 && cursor_.next_entry()) {
      const std::string_view name = cursor_.take_name();
      const auto wanted = place.members.find(name);
      if (wanted == place.members.end()) {
        cursor_.take_value();
      } else {
        is_any_kept |= cut_entry(name, places_[wanted->second]);
      }
    }
    out_.back() = '}';
    return is_any_kept;
  }

  bool cut_elements(const Place& place) {
    out_ += '[';
    bool is_any_kept = false;
    auto wanted = place.elements.begin();
    for (std::size_t position = 0; paths_left_ != 0 && cursor_.next_entry(); ++position) {
      if (wanted == place.elements.end() || wanted->first != position) {
        cursor_.take_value();
      } else {
        is_any_kept |= cut_entry("", places_[(wanted++)->second]);
      }
    }
    out_.back() = ']';
    return is_any_kept;
  }

  // A list's element has no name. The last entry's comma is later overwritten.
  bool cut_entry(std::string_view name, const Place& place) {
    const std::size_t before = out_.size();
    if (!name.empty()) out_.append(name) += ':';
    const bool is_kept = cut_value(place);
    out_ += ',';
    if (!is_kept) out_.resize(before);
    return is_kept;
  }

  const std::vector<Place>& places_;
  // The pass ends as soon as this is zero.
  std::size_t paths_left_;
  StoredJsonCursor cursor_;
  std::string out_;
};

Sieve::Sieve(const Projection& projection) {
  for (const Path& path : projection.paths) add(path);
}

void Sieve::add(const Path& path) {
  std::size_t place = 0;
  const auto step_to = [&](auto& children, auto key) {
    place = children.try_emplace(std::move(key), places_.size()).first->second;
    if (place == places_.size()) places_.emplace_back();
  };
  step_to(places_[place].members, stored_name(path.attribute));
  for (const Path::Step& step : path.steps) {
    if (const auto* name = std::get_if<std::string>(&step)) {
      step_to(places_[place].members, stored_name(*name));
    } else {
      step_to(places_[place].elements, std::get<std::size_t>(step));
    }
  }
  if (!std::exchange(places_[place].is_wanted_whole, true)) ++path_count_;
}

StoredItem Sieve::project(const StoredItem& item) const {
  return item.part(Cutter(*this, item).cut());
}

}  // namespace freshet::expression
