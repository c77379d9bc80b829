#include "support/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <cstdlib>
#include <exception>
#include <memory>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

namespace opmigrate {

size_t ThreadCount() {
  // Beyond this, starting threads costs more than they save on a tree of Paddle's size.
  constexpr int kMostThreads = 16;
  cpu_set_t cores;
  int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : kMostThreads;
  if (const char* wanted = std::getenv("OPMIGRATE_THREADS")) count = std::atoi(wanted);
  return std::clamp(count, 1, kMostThreads);
}

namespace {

// Helpers share it, since one may start only after the loop has ended.
class Loop {
 public:
  Loop(size_t count, const std::function<void(size_t)>& work) : count_(count), work_(work) {}

  void Drain() {
    // Taking one index at a time would cost more than most of the work on a file. The first ones
    // go singly all the same, since callers put their longest work there.
    constexpr size_t kSingles = 64;
    constexpr size_t kMostShares = 512;
    ++busy_;
    for (;;) {
      const size_t step = next_ < kSingles ? 1 : count_ / kMostShares + 1;
      const size_t first = next_.fetch_add(step);
      if (first >= count_) break;
      for (size_t i = first; i < std::min(first + step, count_); ++i) Do(i);
    }
    if (--busy_ == 0) busy_.notify_all();
  }

  void Finish() {
    Drain();
    for (int busy = 0; (busy = busy_) != 0;) busy_.wait(busy);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void Do(size_t i) {
    try {
      work_(i);
    } catch (...) {
      next_ = count_;
      const std::lock_guard lock(mutex_);
      if (i < failed_at_) failure_ = std::current_exception();
      failed_at_ = std::min(failed_at_, i);
    }
  }

  size_t count_;
  const std::function<void(size_t)>& work_;
  std::atomic<size_t> next_ = 0;
  std::atomic<int> busy_ = 0;
  std::mutex mutex_;
  std::exception_ptr failure_;
  size_t failed_at_ = SIZE_MAX;
};

}  // namespace

void ParallelFor(size_t count, const std::function<void(size_t)>& work) {
  const auto loop = std::make_shared<Loop>(count, work);
  for (size_t i = count > 1 ? std::min(count, ThreadCount()) : 1; i > 1; --i) {
    // Threads are kept, since each new one would fault in a heap of its own.
    static auto* const kPool = new boost::asio::thread_pool(ThreadCount() - 1);
    boost::asio::post(*kPool, [loop] { loop->Drain(); });
  }
  loop->Finish();
}

void ParallelFor(size_t count, const std::function<bool(size_t)>& is_long,
                 const std::function<void(size_t)>& work) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_partition(order.begin(), order.end(), is_long);
  ParallelFor(count, [&](size_t n) { work(order[n]); });
}

}  // namespace opmigrate
