#include "api/tables/operations.hpp"

namespace freshet::api {

// AWS's default quotas. Nothing here enforces them.
void describe_limits(const Fields&, const Call&, const Reply& reply) {
  reply.send([](JsonWriter& out) {
    out.integer("AccountMaxReadCapacityUnits", 80'000);
    out.integer("AccountMaxWriteCapacityUnits", 80'000);
    out.integer("TableMaxReadCapacityUnits", 40'000);
    out.integer("TableMaxWriteCapacityUnits", 40'000);
  });
}

void describe_endpoints(const Fields&, const Call&, const Reply& reply) {
  reply.send([&](JsonWriter& out) {
    out.array("Endpoints", [&] {
      out.object([&] {
        out.string("Address", http::header(reply.request(), "Host"));
        out.integer("CachePeriodInMinutes", 1440);
      });
    });
  });
}

}  // namespace freshet::api
