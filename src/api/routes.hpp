#pragma once

#include <array>
#include <span>

#include "api/protocol/operation.hpp"

// Every operation of AWS's. Each table is in the folder of the operations that it lists.
namespace freshet::api {

std::span<const Route> item_routes();
std::span<const Route> partiql_routes();
std::span<const Route> table_routes();
std::span<const Route> transfer_routes();
std::span<const Route> vector_routes();
inline std::array<std::span<const Route>, 5> dynamodb_routes() {
  return {item_routes(), partiql_routes(), table_routes(), transfer_routes(), vector_routes()};
}

// DynamoDB Streams is a service of its own, with another prefix in X-Amz-Target.
std::span<const Route> stream_routes();

// So is Kinesis.
std::span<const Route> kinesis_routes();

}  // namespace freshet::api
