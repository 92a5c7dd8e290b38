#pragma once

#include <string>
#include <string_view>

#include "engine/transfers/step.hpp"

// The files of an export, in AWS's layout.
namespace freshet::engine {

void stage_export_marker(Step& step, const s3::Bucket& bucket);
// Adds a data file with these lines.
void stage_export_part(Step& step, const s3::Bucket& bucket, std::string_view lines,
                       std::int64_t items);
// The summary is published last, so whoever finds it finds all the rest.
void stage_export_manifests(Step& step, const s3::Bucket& bucket);

}  // namespace freshet::engine
