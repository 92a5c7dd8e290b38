#pragma once

#include <condition_variable>
#include <mutex>

// Annotations for clang's -Wthread-safety, which scripts/lint checks. GCC has none.
#ifdef __clang__
#define FRESHET_THREAD_ANNOTATION(annotation) __attribute__((annotation))
#else
#define FRESHET_THREAD_ANNOTATION(annotation)
#endif

// On a member: only a thread that holds the mutex may touch it.
#define GUARDED_BY(mutex) FRESHET_THREAD_ANNOTATION(guarded_by(mutex))
// On a function: its caller must hold the mutex.
#define REQUIRES_LOCK(mutex) FRESHET_THREAD_ANNOTATION(requires_capability(mutex))

// These describe a lock's own class and methods.
#define LOCKABLE FRESHET_THREAD_ANNOTATION(capability("mutex"))
#define SCOPED_LOCKABLE FRESHET_THREAD_ANNOTATION(scoped_lockable)
#define ACQUIRES_LOCK(...) FRESHET_THREAD_ANNOTATION(acquire_capability(__VA_ARGS__))
#define RELEASES_LOCK(...) FRESHET_THREAD_ANNOTATION(release_capability(__VA_ARGS__))

namespace freshet {

// std::mutex with the annotations that libstdc++ leaves out. Take it with a Lock.
class LOCKABLE Mutex {
 private:
  friend class Lock;

  std::mutex mutex_;
};

// Holds a mutex to the end of its scope.
class SCOPED_LOCKABLE Lock {
 public:
  explicit Lock(Mutex& mutex) ACQUIRES_LOCK(mutex) : lock_(mutex.mutex_) {}
  ~Lock() RELEASES_LOCK() = default;

  // These release the mutex while they wait, and may wake early. Call them in a loop: the analysis
  // cannot see that a predicate would run under the lock.
  void wait(std::condition_variable& changed) { changed.wait(lock_); }

  template <class TimePoint>
  std::cv_status wait_until(std::condition_variable& changed, TimePoint deadline) {
    return changed.wait_until(lock_, deadline);
  }

 private:
  std::unique_lock<std::mutex> lock_;
};

}  // namespace freshet
