#pragma once

#include <string_view>

#include "base/json_writer.hpp"
#include "engine/streams/streams.hpp"

namespace freshet::api {

// Writes the member "Records" of a GetRecords answer.
void write_records(JsonWriter& out, const engine::RecordPage& page, std::string_view region);

}  // namespace freshet::api
