#include "engine/format/head.hpp"

#include <algorithm>

#include "base/invariant.hpp"
#include "base/packing.hpp"

namespace freshet::engine {
namespace {

// Lists the stored fields once, for both encoding and decoding.
template <class Archive, class SomeHead>
void visit_fields(Archive& archive, SomeHead& head) {
  archive(head.version, head.last_position.micros, head.last_shard, head.last_write, head.records,
          head.usage.items, head.usage.bytes, head.purge_owner);
  for (auto& deadline : head.deadlines) archive(deadline);
  archive.each(head.open_shards,
               [&](auto& shard) { archive(shard.number, shard.first_hash, shard.last.micros); });
  archive.each(head.index_usage,
               [&](auto& entry) { archive(entry.first, entry.second.items, entry.second.bytes); });
  archive.each(head.tasks, [&](auto& task) {
    archive(task.space, task.remaining.from, task.remaining.to, task.builds);
  });
}

class Encoder {
 public:
  explicit Encoder(Bytes& out) : out_(out) {}

  void operator()(const auto&... fields) { (put(fields), ...); }
  void each(const auto& elements, const auto& visit) {
    put(static_cast<std::uint32_t>(elements.size()));
    for (const auto& element : elements) visit(element);
  }

 private:
  void put(std::integral auto value) { pack(out_, value); }
  void put(Instant instant) { put(micros_of(instant)); }
  void put(storage::Space space) { put(static_cast<std::uint8_t>(space)); }
  void put(const Bytes& bytes) { pack_sized(out_, bytes); }
  template <class T>
  void put(const std::optional<T>& maybe) {
    put(static_cast<std::uint8_t>(maybe.has_value()));
    if (maybe) put(*maybe);
  }

  Bytes& out_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : in_(bytes) {}

  void operator()(auto&... fields) { (get(fields), ...); }
  template <class Element>
  void each(std::vector<Element>& elements, const auto& visit) {
    for (auto left = in_.take<std::uint32_t>(); left > 0; --left) visit(elements.emplace_back());
  }
  template <class Key, class Mapped>
  void each(std::map<Key, Mapped>& map, const auto& visit) {
    std::vector<std::pair<Key, Mapped>> entries;
    each(entries, visit);
    map.insert(entries.begin(), entries.end());
  }

 private:
  template <std::integral Integer>
  void get(Integer& value) {
    value = in_.take<Integer>();
  }
  void get(Instant& instant) { instant = instant_at(in_.take<std::int64_t>()); }
  void get(storage::Space& space) { space = storage::Space{in_.take<std::uint8_t>()}; }
  void get(Bytes& bytes) { bytes = in_.take_sized(); }
  template <class T>
  void get(std::optional<T>& maybe) {
    if (in_.take<std::uint8_t>() != 0) get(maybe.emplace());
  }

  Unpacker in_;
};

}  // namespace

void Head::bring_forward(Deadline job, Instant due) {
  std::optional<Instant>& current = deadline(job);
  current = std::min(current.value_or(due), due);
}

Position Head::take_position(Instant now) {
  // The clock can stall or step back; positions cannot.
  return last_position = std::max(last_position.next(), Position::at(now));
}

OpenShard& Head::shard_for(std::uint32_t partition_hash) {
  const auto after =
      std::ranges::upper_bound(open_shards, partition_hash, {}, &OpenShard::first_hash);
  FRESHET_INVARIANT(after != open_shards.begin());
  return *std::prev(after);
}

const Task* Head::backfill_of(IndexId index) const {
  const auto found = std::ranges::find(tasks, std::optional(index), &Task::builds);
  return found == tasks.end() ? nullptr : &*found;
}

bool Head::covers(IndexId index, std::string_view item_key) const {
  const Task* backfill = backfill_of(index);
  return backfill == nullptr || !backfill->remaining.contains(item_key);
}

Bytes Head::encode() const {
  Bytes bytes;
  Encoder encoder(bytes);
  visit_fields(encoder, *this);
  return bytes;
}

Head Head::decode(std::string_view bytes) {
  Head head;
  Decoder decoder(bytes);
  visit_fields(decoder, head);
  return head;
}

std::int64_t Head::decode_version(std::string_view bytes) {
  return Unpacker(bytes).take<std::int64_t>();
}

}  // namespace freshet::engine
