#pragma once

#include <atomic>
#include <cstddef>

namespace freshet::http {

// Bounds the memory that all requests in flight take together. It counts a request's bytes from
// their arrival until its response has been sent. Small requests may exceed the capacity by a
// quarter, so that large ones cannot starve them. Safe to share between threads.
class ByteBudget {
 public:
  explicit ByteBudget(std::size_t capacity) : capacity_(capacity) {}

  // Whether responses that wait for slow readers take over a quarter of the budget. A request that
  // could add a large one should then be turned away.
  bool is_backed_up() const { return used_by_responses_ > capacity_ / 4; }

  // One connection's part of the budget.
  class Share {
   public:
    explicit Share(ByteBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { release(); }

    // Raises the share to `request_bytes`, or returns false if the budget has no room. Failing
    // releases the share in the same atomic step, so that when half-received requests compete, the
    // last one left always finds room.
    bool grow_to(std::size_t request_bytes);
    // A response cannot be refused, but while it waits for its reader it holds back new requests.
    void add_response(std::size_t response_bytes);
    // Gives the whole share back.
    void release();

   private:
    ByteBudget& budget_;
    std::size_t held_ = 0;
    std::size_t held_for_response_ = 0;
  };

 private:
  const std::size_t capacity_;
  std::atomic<std::size_t> used_ = 0;
  std::atomic<std::size_t> used_by_responses_ = 0;
};

}  // namespace freshet::http
