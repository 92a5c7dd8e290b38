#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "base/embedded_file.hpp"
#include "sqlite/fair_mutex.hpp"
#include "sqlite/session.hpp"

namespace freshet::sqlite {

// The one session that writes to a database. Threads take turns with it, in order of arrival.
class Writer {
 public:
  // The only way to reach the session. No other thread has a turn until this one is destroyed.
  class Turn {
   public:
    Session& operator*() const { return *session_; }
    Session* operator->() const { return session_; }

   private:
    friend Writer;
    Turn(Session& session, std::unique_lock<FairMutex> lock)
        : session_(&session), lock_(std::move(lock)) {}

    Session* session_;
    std::unique_lock<FairMutex> lock_;
  };

  // Opens the database, runs `pragmas`, and applies the migrations that it lacks. Throws
  // storage::Error.
  Writer(const std::string& path, const std::string& pragmas,
         const storage::Migrations& migrations);

  Turn wait_for_turn();
  // Nullopt if it would have to wait.
  std::optional<Turn> try_turn();

 private:
  FairMutex mutex_;
  Session session_;
};

}  // namespace freshet::sqlite
