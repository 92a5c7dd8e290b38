#include "api/tables/operations.hpp"

namespace freshet::api {

// AWS's default quotas. Nothing here enforces them.
Answer describe_limits(const Fields&, const Call&) {
  return body_of([](JsonWriter& out) {
    out.integer("AccountMaxReadCapacityUnits", 80'000);
    out.integer("AccountMaxWriteCapacityUnits", 80'000);
    out.integer("TableMaxReadCapacityUnits", 40'000);
    out.integer("TableMaxWriteCapacityUnits", 40'000);
  });
}

Answer describe_endpoints(const Fields&, const Call& call) {
  return body_of([&](JsonWriter& out) {
    out.array("Endpoints", [&] {
      out.object([&] {
        out.string("Address", call.host());
        out.integer("CachePeriodInMinutes", 1440);
      });
    });
  });
}

}  // namespace freshet::api
