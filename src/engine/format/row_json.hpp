#pragma once

#include <concepts>
#include <map>

#include "base/json_writer.hpp"
#include "engine/format/position.hpp"
#include "engine/options.hpp"
#include "engine/schema/table_spec.hpp"
#include "model/ids.hpp"

namespace freshet::engine {

// Specialised for each stored struct: each(row, visit) calls visit(name, member) for its members.
template <class Struct>
struct StoredMembers;

template <class T>
concept StoredStruct = requires { sizeof(StoredMembers<T>); };

// How each kind of member is written as JSON, and read back.
struct RowJson {
  static void write(JsonWriter& out, const std::string& text) { out.string(text); }
  static void read(JsonView in, std::string& text) { text = in.text(); }

  static void write(JsonWriter& out, bool flag) { out.boolean(flag); }
  static void read(JsonView in, bool& flag) { flag = in.is_true(); }

  static void write(JsonWriter& out, std::integral auto number) {
    out.integer(static_cast<std::int64_t>(number));
  }
  template <std::integral Integer>
  static void read(JsonView in, Integer& number) {
    number = static_cast<Integer>(in.integer().value());
  }

  static void write(JsonWriter& out, Instant instant) { out.integer(micros_of(instant)); }
  static void read(JsonView in, Instant& instant) { instant = instant_at(in.integer().value()); }

  static void write(JsonWriter& out, Position position) { out.integer(position.micros); }
  static void read(JsonView in, Position& position) { read(in, position.micros); }

  template <class Tag>
  static void write(JsonWriter& out, const Id<Tag>& id) {
    out.string(id.text());
  }
  template <class Tag>
  static void read(JsonView in, Id<Tag>& id) {
    id = Id<Tag>(std::string(in.text()));
  }

  static void write(JsonWriter& out, ValueType type) { out.string(name_of(type)); }
  static void read(JsonView in, ValueType& type) { type = value_type_named(in.text()).value(); }

  static const auto& names(StreamViewType) { return stream_view_types; }
  static const auto& names(ProjectionType) { return projection_types; }
  static const auto& names(BillingMode) { return billing_modes; }
  static const auto& names(ShardIdForm) { return shard_id_forms; }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static void write(JsonWriter& out, Enum value) {
    out.string(names(value).name_of(value));
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static void read(JsonView in, Enum& value) {
    value = names(value).find(in.text()).value();
  }

  template <class T>
  static void write(JsonWriter& out, const std::vector<T>& elements) {
    out.array([&] {
      for (const T& element : elements) write(out, element);
    });
  }
  template <class T>
  static void read(JsonView in, std::vector<T>& elements) {
    for (const JsonView element : in) read(element, elements.emplace_back());
  }

  template <class T>
  static void write(JsonWriter& out, const std::map<std::string, T>& map) {
    out.object([&] {
      for (const auto& [name, value] : map) write(out.key(name), value);
    });
  }
  template <class T>
  static void read(JsonView in, std::map<std::string, T>& map) {
    for (const JsonView member : in) read(member, map[std::string(member.key())]);
  }

  // A member that is nullopt is left out.
  static void write_member(JsonWriter& out, std::string_view name, const auto& member) {
    write(out.key(name), member);
  }
  template <class T>
  static void write_member(JsonWriter& out, std::string_view name, const std::optional<T>& maybe) {
    if (maybe) write_member(out, name, *maybe);
  }
  template <class T>
  static void read(JsonView in, std::optional<T>& maybe) {
    read(in, maybe.emplace());
  }

  template <StoredStruct Struct>
  static void write(JsonWriter& out, const Struct& row) {
    out.object([&] {
      StoredMembers<Struct>::each(
          row, [&](std::string_view name, const auto& member) { write_member(out, name, member); });
    });
  }
  template <StoredStruct Struct>
  static void read(JsonView in, Struct& row) {
    StoredMembers<Struct>::each(row, [&](std::string_view name, auto& member) {
      if (const std::optional<JsonView> value = in.find(name)) read(*value, member);
    });
  }
};

}  // namespace freshet::engine
