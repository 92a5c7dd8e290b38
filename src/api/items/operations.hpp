#pragma once

#include "api/protocol/operation.hpp"

namespace freshet::api {

Operation put_item;
Operation update_item;
Operation delete_item;
Operation get_item;

Operation batch_write_item;
Operation batch_get_item;

Operation query;
Operation scan;

Operation transact_write_items;
Operation transact_get_items;

}  // namespace freshet::api
