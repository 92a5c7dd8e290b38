// Transfers::describe and Transfers::list.

#include "engine/transfers/transfers.hpp"

#include "engine/format/layout.hpp"
#include "engine/transfers/admission.hpp"

namespace freshet::engine {

Transfer Transfers::describe(const TransferArn& arn) {
  return require_transfer(context_.raw, arn).transfer;
}

TransferPage Transfers::list(const TransferQuery& query) {
  storage::Scan scan = layout::transfers_of(query.owner, query.kind, 128);
  scan.backward = query.newest_first;
  if (query.after) {
    const Bytes last = scan.range.from + *query.after;
    (scan.backward ? scan.range.to : scan.range.from) =
        scan.backward ? last : storage::key_after(last);
  }
  TransferPage page;
  storage::scan_while(context_, scan, [&](const storage::Row& row) {
    Transfer transfer = decode<TransferRow>(row.value).transfer;
    if (query.is_wanted && !query.is_wanted(transfer)) return true;
    page.has_more = page.transfers.size() == query.limit;
    if (!page.has_more) page.transfers.push_back(std::move(transfer));
    return !page.has_more;
  });
  return page;
}

}  // namespace freshet::engine
