#pragma once

#include <map>
#include <memory>

#include "engine/txn/context.hpp"

namespace freshet::engine {

class InputReader;
class Step;

// Takes the steps of transfers. It is for one thread. Between steps it keeps inputs open, but all
// that matters is in the transfers' rows.
class TransferRunner {
 public:
  // With `defers_to_others`, it leaves alone a transfer that another server is busy with.
  explicit TransferRunner(Context& context, bool defers_to_others = false);
  ~TransferRunner();

  // Takes a step of the transfer whose row is at `address`, if one is due. Returns whether to call
  // again. An exception leaves the transfer to be tried later.
  bool step(const storage::RowKey& address);

 private:
  bool must_wait(const Step& step, const storage::RowKey& address, Instant real_now) const;
  void advance(Step& step, const storage::RowKey& address);
  std::size_t rows_for_step();

  Context& context_;
  bool defers_to_others_;
  std::size_t writes_seen_;
  std::map<storage::RowKey, std::unique_ptr<InputReader>> inputs_;
};

}  // namespace freshet::engine
