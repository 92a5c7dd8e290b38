#pragma once

#include "storage/migrations.hpp"

namespace freshet::engine {

// All that a store must be opened with: the SQL files, and the upgrades of rows that go with them.
storage::Migrations migrations();

}  // namespace freshet::engine
