#pragma once

#include <string>

#include "base/json_writer.hpp"
#include "model/error.hpp"

namespace freshet::api {

// The body of the answer that reports the error.
std::string error_json(const ApiError& error);
std::string kinesis_error_json(const ApiError& error);

// Writes the members that some errors have beside their message: Item or CancellationReasons.
void write_error_details(JsonWriter& out, const ApiError& error);

}  // namespace freshet::api
