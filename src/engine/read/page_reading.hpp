#pragma once

#include "engine/read/reader.hpp"
#include "engine/read/table_reads.hpp"

namespace freshet::engine {

Page read_page(TableReads&, const PageRequest&);

}  // namespace freshet::engine
