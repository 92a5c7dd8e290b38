#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "api/protocol/fields.hpp"
#include "base/json_writer.hpp"
#include "engine/read/reader.hpp"
#include "engine/write/write_request.hpp"
#include "model/ids.hpp"

namespace freshet::engine {
class Engine;
}

namespace freshet::api {

struct Fault;
class Faults;

// Who is asking, and what they may use. It lasts until the operation returns.
//
// The engine and the faults are handed out only if the fields read so far broke no constraint, so
// that no operation can act on a placeholder.
class Call {
 public:
  struct Envelope {
    Namespace caller;
    std::string_view operation;
    // The name and port by which the client reached this server.
    std::string_view host;
    // Whether to drop ProvisionedThroughput for a table on demand, instead of refusing it.
    bool ignores_needless_throughput = false;
    // Whether every key and region has been put in one namespace.
    bool is_shared = false;
    // The injected fault that this call has taken, if any.
    const Fault* fault = nullptr;
    // A client that only watches, such as the console, takes no faults.
    bool is_observer = false;
    // Where to note what the call reads. Null unless it is journaled.
    engine::Touches* touches = nullptr;
  };

  Call(const Envelope& envelope, engine::Engine& engine, Faults& faults,
       const Violations& violations)
      : envelope_(envelope), engine_(engine), faults_(faults), violations_(violations) {}

  const Namespace& caller() const { return envelope_.caller; }
  std::string_view operation() const { return envelope_.operation; }
  std::string_view host() const { return envelope_.host; }
  bool ignores_needless_throughput() const { return envelope_.ignores_needless_throughput; }
  bool is_shared() const { return envelope_.is_shared; }
  const Fault* fault() const { return envelope_.fault; }
  bool is_observer() const { return envelope_.is_observer; }
  engine::Touches* touches() const { return envelope_.touches; }
  engine::ReadMode read_mode() const { return {touches(), is_observer()}; }

  engine::Engine& engine() const {
    violations_.check();
    return engine_;
  }
  Faults& faults() const {
    violations_.check();
    return faults_;
  }

 private:
  const Envelope& envelope_;
  engine::Engine& engine_;
  Faults& faults_;
  const Violations& violations_;
};

// The body of a successful answer.
struct Body {
  std::string json = "{}";
  // The name of the injected fault that shaped this answer, if one did.
  std::string_view fault;
  // For the journal: why some statements of a batch failed, though the call did not.
  std::string failed_parts;
};

// The object whose members `write_members(JsonWriter&)` writes.
template <class Members>
Body body_of(const Members& write_members) {
  // Enough for most answers, and still within the allocator's fastest size classes.
  constexpr std::size_t usual_bytes = 1000;
  JsonWriter out;
  out.reserve(usual_bytes);
  out.object([&] { write_members(out); });
  return {std::move(out).take()};
}

// Writes that must finish before there is an answer. The server queues them all at once, so that
// they can share a commit, and no thread waits for them.
struct PendingWrites {
  // At least one.
  std::vector<engine::WriteRequest> requests;
  // Gets the requests back in order, and gives the answer or throws the error. The fields and the
  // call have gone by then, so it must hold copies of whatever it needs.
  std::function<Body(std::span<engine::FinishedWrite> finished)> render;
};

using Answer = std::variant<Body, PendingWrites>;

// Reads its fields, calls the engine and answers, or else throws. If it throws after a read broke a
// constraint, the client hears of the constraint, which AWS checks first.
using Operation = Answer(const Fields& in, const Call& call);

// The most that an operation may do before it returns. The server picks its thread by this.
enum class Work {
  // It never waits. Writes are of this kind, since they return before their commit.
  Brief,
  // It reads one item by its key.
  KeyRead,
  // It reads a bounded number of rows, and evaluates no filter.
  ShortRead,
  // It reads a page of one partition, and may filter it.
  PartitionRead,
  // It may scan a table, or spend a long time on a statement's expressions.
  LongRead,
  // It may read tens of megabytes.
  LargeRead,
  // It compares a vector with every entry of an index.
  VectorSearch,
  // It waits for locks, and for a commit.
  Change,
  // It copies whole tables, in as many commits as that takes.
  Copy,
  // It says how the server is doing, which matters most when other work is stuck.
  Report,
  // It runs jobs, which may take minutes.
  Jobs,
};

// Several of Kinesis's operations have the names of DynamoDB's. IAM tells them apart in this way.
inline constexpr std::string_view kinesis_mark = "kinesis:";

constexpr std::string_view without_service(std::string_view operation) {
  return operation.substr(operation.find(':') + 1);
}

struct Route {
  // What follows the '.' in X-Amz-Target, after kinesis_mark if it is Kinesis's.
  std::string_view name;
  Operation* operation;
  Work work;
};

}  // namespace freshet::api
