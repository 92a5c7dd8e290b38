#pragma once

#include "base/enum_names.hpp"

namespace freshet::s3 {

enum class Compression { Gzip, Zstd, None };

inline constexpr auto compressions = enum_names<Compression>({
    {Compression::Gzip, "GZIP"},
    {Compression::Zstd, "ZSTD"},
    {Compression::None, "NONE"},
});

}  // namespace freshet::s3
