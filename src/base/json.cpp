#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include "base/ascii.hpp"

namespace freshet {

// Receives nlohmann's SAX events.
class JsonDocument::Builder {
 public:
  explicit Builder(JsonDocument& document) : nodes_(document.nodes_), text_(document.text_) {}

  bool null() { return add(JsonKind::Null, ""); }
  bool boolean(bool value) { return add(JsonKind::Boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return add(JsonKind::Number, std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return add(JsonKind::Number, std::to_string(value)); }
  bool number_float(double, const std::string& spelling) { return add(JsonKind::Number, spelling); }
  bool string(const std::string& value) { return add(JsonKind::String, value); }
  bool start_object(std::size_t) { return open(JsonKind::Object); }
  bool end_object() { return close(); }
  bool start_array(std::size_t) { return open(JsonKind::Array); }
  bool end_array() { return close(); }
  bool key(const std::string& name) {
    text_ += name;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  static bool parse_error(std::size_t, const std::string&, const std::exception&) { return false; }

 private:
  std::uint32_t text_size() const { return static_cast<std::uint32_t>(text_.size()); }

  bool add(JsonKind kind, std::string_view text) {
    if (nodes_.size() == max_nodes) throw JsonError(JsonError::Cause::TooManyValues);
    const std::uint32_t key_begin = nodes_.empty() ? 0 : nodes_.back().text_end;
    const std::uint32_t text_begin = text_size();
    text_ += text;
    nodes_.push_back({key_begin, text_begin, text_size(), 0, kind});
    end_here(nodes_.back());
    return true;
  }

  bool open(JsonKind kind) {
    if (depth_ == max_depth) throw JsonError(JsonError::Cause::TooDeep);
    open_[depth_++] = static_cast<std::uint32_t>(nodes_.size());
    return add(kind, "");
  }

  bool close() {
    end_here(nodes_[open_[--depth_]]);
    return true;
  }

  void end_here(Node& node) const {
    static_assert(max_nodes <= 0xFF'FFFF);
    node.next = nodes_.size() & 0xFF'FFFF;
  }

  std::vector<Node>& nodes_;
  std::string& text_;
  std::array<std::uint32_t, max_depth> open_;
  std::size_t depth_ = 0;
};

JsonDocument::JsonDocument(std::string_view text) {
  nodes_.reserve(32);
  text_.reserve(text.size());
  Builder builder(*this);
  // nlohmann takes a NUL for the end of its input, which would hide whatever follows one.
  if (text.find('\0') != std::string_view::npos ||
      !nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder)) {
    throw JsonError(JsonError::Cause::Malformed);
  }
}

std::optional<std::int64_t> JsonView::integer() const {
  return is(JsonKind::Number) ? parse_whole<std::int64_t>(text()) : std::nullopt;
}

std::optional<double> JsonView::real() const {
  return is(JsonKind::Number) ? parse_whole<double>(text()) : std::nullopt;
}

std::size_t JsonView::size() const { return std::ranges::distance(begin(), end()); }

std::optional<JsonView> JsonView::find(std::string_view name) const {
  std::optional<JsonView> found;
  for (const JsonView member : *this) {
    if (member.key() == name) found = member;
  }
  return found && !found->is(JsonKind::Null) ? found : std::nullopt;
}

}  // namespace freshet
