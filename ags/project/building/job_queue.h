// Runs jobs on several threads and hands their results back in order, so that a build says the
// same things however many threads it has.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

namespace ccs::project {

template <typename T>
class JobQueue {
 public:
  using Job = std::packaged_task<T()>;

  // The caller's own thread is one of the `threads`: it works while it waits in next_result().
  JobQueue(std::vector<Job> jobs, std::size_t threads) : jobs_(std::move(jobs)) {
    for (Job& job : jobs_) results_.push_back(job.get_future());
    try {
      while (workers_.size() + 1 < std::min(threads, jobs_.size())) {
        workers_.emplace_back([this](const std::stop_token& stop) {
          while (!stop.stop_requested() && run_one()) continue;
        });
      }
    } catch (const std::system_error&) {
      // The threads that did start will do.
    }
  }

  // Throws what the job threw.
  T next_result() {
    std::future<T>& result = results_[taken_++];
    while (result.wait_for(std::chrono::seconds(0)) != std::future_status::ready && run_one()) {
      continue;
    }
    return result.get();
  }

 private:
  // False if every job has been started.
  bool run_one() {
    const std::size_t index = started_++;
    if (index >= jobs_.size()) return false;
    jobs_[index]();
    return true;
  }

  std::vector<Job> jobs_;
  std::vector<std::future<T>> results_;
  std::atomic<std::size_t> started_ = 0;
  std::size_t taken_ = 0;
  std::vector<std::jthread> workers_;  // Last, so that they are stopped before the rest goes.
};

}  // namespace ccs::project
