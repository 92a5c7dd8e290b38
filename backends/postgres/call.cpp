#include "postgres/call.hpp"

namespace freshet::postgres {

Call::Call(std::string name, std::function<std::string()> definition)
    : name_(std::move(name)), definition_(std::move(definition)), text_("EXECUTE " + name_) {}

void Call::add_number(std::size_t number) {
  begin_argument();
  text_ += std::to_string(number);
}

void Call::add_bytes(std::string_view bytes) {
  begin_argument();
  append_bytea(text_, bytes);
}

std::string Call::text() && { return std::move(text_) + (has_arguments_ ? ");" : ";"); }

void Call::begin_argument() { text_ += std::exchange(has_arguments_, true) ? ',' : '('; }

}  // namespace freshet::postgres
