#pragma once

#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "base/mutex.hpp"

namespace freshet::storage {

// Keeps idle connections for reuse. It never waits for one, so it grows to the number of threads
// that have needed one at once. Safe to share between threads, and must outlive its loans.
template <class Connection>
class Pool {
 public:
  // One thread's use of a connection, which goes back to the pool when the loan is destroyed.
  class Loan {
   public:
    Loan(Pool& pool, std::unique_ptr<Connection> connection)
        : pool_(&pool), connection_(std::move(connection)) {}
    Loan(Loan&&) noexcept = default;
    ~Loan() { give_back(); }

    Connection& operator*() const { return *connection_; }
    Connection* operator->() const { return connection_.get(); }
    // False once the loan has ended.
    explicit operator bool() const { return connection_ != nullptr; }

    // Ends the loan early.
    void give_back() {
      if (connection_) pool_->add_idle(std::move(connection_));
    }

    // Ends the loan, and closes a connection that is unfit for reuse.
    void discard() { connection_.reset(); }

   private:
    Pool* pool_;
    std::unique_ptr<Connection> connection_;
  };

  // Lends the connection that was used last, whose caches are the warmest. If none is idle, it
  // calls `open()` for a new one, without holding up other borrowers.
  template <class Open>
  Loan borrow(const Open& open) {
    std::unique_ptr<Connection> idle = take_idle();
    return {*this, idle ? std::move(idle) : open()};
  }

  // Calls `visit(connection)` for each idle connection. Borrowers wait until it has finished.
  template <class Visit>
  void for_each_idle(const Visit& visit) {
    const Lock lock(mutex_);
    for (const auto& connection : idle_) visit(*connection);
  }

  void close_idle() {
    const Lock lock(mutex_);
    idle_.clear();
  }

 private:
  void add_idle(std::unique_ptr<Connection> connection) noexcept {
    const Lock lock(mutex_);
    try {
      idle_.push_back(std::move(connection));
    } catch (const std::bad_alloc&) {
      connection.reset();
    }
  }

  std::unique_ptr<Connection> take_idle() {
    const Lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  Mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_ GUARDED_BY(mutex_);
};

}  // namespace freshet::storage
