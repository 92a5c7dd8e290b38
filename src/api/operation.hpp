#pragma once

#include <string_view>

#include "api/fields.hpp"
#include "api/reply.hpp"
#include "model/ids.hpp"

namespace freshet::engine {
class Engine;
}

namespace freshet::engine {
class Scheduler;
}

namespace freshet::api {

class Faults;
class Metrics;

// What operations work on.
struct Facilities {
  engine::Engine& engine;
  engine::Scheduler& scheduler;
  Metrics& metrics;
  Faults& faults;
  bool test_controls;
};

// Who is asking, and what they may use. It lasts until the operation returns.
//
// Each facility is handed out only if the fields read so far broke no constraint, so that no
// operation can act on a placeholder.
class Call {
 public:
  Call(const Namespace& caller, const Facilities& facilities, const Violations& violations)
      : caller_(caller), facilities_(facilities), violations_(violations) {}

  const Namespace& caller() const { return caller_; }
  engine::Engine& engine() const { return checked().engine; }
  engine::Scheduler& scheduler() const { return checked().scheduler; }
  Metrics& metrics() const { return checked().metrics; }
  Faults& faults() const { return checked().faults; }
  bool has_test_controls() const { return facilities_.test_controls; }

 private:
  const Facilities& checked() const {
    violations_.check();
    return facilities_;
  }

  const Namespace& caller_;
  const Facilities& facilities_;
  const Violations& violations_;
};

// Reads its fields, calls the engine, and answers now or later; or else throws. If it throws after
// a read broke a constraint, the client hears of the constraint, which AWS checks first.
// The fields and the call are gone once it returns, so a callback must copy what it needs.
using Operation = void(const Fields& in, const Call&, const Reply&);

// Where an operation runs. A large body goes to a worker whatever its route says.
enum class Runs {
  // It only parses and calls Engine::submit, say. See also Reply::may_wait().
  OnIoThread,
  // On the I/O thread if Engine::is_local(), and otherwise on a worker.
  AsSmallRead,
  // It can read tens of megabytes, so few workers take it. On the I/O thread if Reply::may_wait().
  AsLargeRead,
  // It does little, but may commit. On the I/O thread if Reply::may_wait(), and otherwise
  // on a worker.
  AsSmallChange,
  // It may take a while, or wait for a lock.
  OnWorker,
  // It may take minutes, so it has a thread that no other kind of call needs.
  Apart,
};

struct Route {
  // What follows the '.' in X-Amz-Target.
  std::string_view name;
  Operation* operation;
  Runs runs;
};

// Who may use a route. Signatures are verified only if the server has credentials.
enum class Access {
  // The caller's Namespace is empty.
  Anyone,
  // A signature is needed if the server has credentials.
  Account,
  // The same, from a profile with `admin = true`.
  Admin,
  // A signature is always needed, as on AWS.
  Signed,
};

// A route of Freshet's own, found by method and path. GET serves HEAD too.
struct PathRoute {
  std::string_view method;
  // One that ends in '*' matches whatever begins with the rest. The first match wins.
  std::string_view path;
  Access access;
  // Its name is for metrics and logs.
  Route route;
};

}  // namespace freshet::api
