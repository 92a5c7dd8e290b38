#pragma once

#include "api/protocol/operation.hpp"

namespace freshet::api {

// backups.cpp
Operation create_backup, describe_backup, delete_backup, list_backups;
// restores.cpp
Operation restore_table_from_backup, restore_table_to_point_in_time;
// continuous_backups.cpp
Operation update_continuous_backups, describe_continuous_backups;
// exports.cpp
Operation export_table_to_point_in_time, describe_export, list_exports;
// imports.cpp
Operation import_table, describe_import, list_imports;
// bulk_operations.cpp
Operation start_bulk_put_items, describe_bulk_operation, cancel_bulk_operation,
    list_bulk_operations;

}  // namespace freshet::api
