#include "api/routes.hpp"

#include <array>

#include "api/transfers/operations.hpp"

namespace freshet::api {
namespace {

constexpr auto all_transfer_routes = std::to_array<Route>({
    {"CancelBulkOperation", cancel_bulk_operation, Work::Change},
    {"CreateBackup", create_backup, Work::Copy},
    {"DeleteBackup", delete_backup, Work::Change},
    {"DescribeBackup", describe_backup, Work::ShortRead},
    {"DescribeBulkOperation", describe_bulk_operation, Work::ShortRead},
    {"DescribeContinuousBackups", describe_continuous_backups, Work::ShortRead},
    {"DescribeExport", describe_export, Work::ShortRead},
    {"DescribeImport", describe_import, Work::ShortRead},
    {"ExportTableToPointInTime", export_table_to_point_in_time, Work::Change},
    {"ImportTable", import_table, Work::Change},
    {"ListBackups", list_backups, Work::LongRead},
    {"ListBulkOperations", list_bulk_operations, Work::LongRead},
    {"ListExports", list_exports, Work::LongRead},
    {"ListImports", list_imports, Work::LongRead},
    {"RestoreTableFromBackup", restore_table_from_backup, Work::Change},
    {"RestoreTableToPointInTime", restore_table_to_point_in_time, Work::Change},
    {"StartBulkPutItems", start_bulk_put_items, Work::Change},
    {"UpdateContinuousBackups", update_continuous_backups, Work::Change},
});

}  // namespace

std::span<const Route> transfer_routes() { return all_transfer_routes; }

}  // namespace freshet::api
