#include "runtime/engine/schedule.h"

#include <algorithm>
#include <iterator>
#include <span>

namespace ccs {

Schedule::Driver Schedule::add_driver() { return drivers_.emplace_back(Driver{++drivers_made_}); }

bool Schedule::remove_driver(Driver driver) {
  std::erase(drivers_, driver);
  for (auto& [due, entries] : queues_) {
    for (Entry& entry : entries)
      if (entry.driver == driver) entry.driver = Driver::Newest;
  }
  return drivers_.empty();
}

void Schedule::add(TaskId task, std::uint32_t frames, Driver driver) {
  put_back({task, std::max(frames, 1U)}, driver);
}

void Schedule::put_back(Wait wait, Driver driver) {
  Task* waiting = tasks_.find(wait.task);
  if (waiting == nullptr) return;
  waiting->resume_token = ++tokens_made_;
  queue_for(frame_ + wait.frames_left).push_back({tokens_made_, wait.task, driver});
}

std::vector<Schedule::Entry>& Schedule::queue_for(std::uint64_t due) {
  // Most tasks wait as long as the one before.
  const bool is_last = last_queue_ != nullptr && last_queue_->first == due;
  if (!is_last) last_queue_ = &find_or_add_queue(due);
  return last_queue_->second;
}

[[gnu::noinline]] Schedule::Queues::value_type& Schedule::find_or_add_queue(std::uint64_t due) {
  const auto next = queues_.lower_bound(due);
  if (next != queues_.end() && next->first == due) return *next;
  if (spares_.empty()) return *queues_.try_emplace(next, due);
  Queues::node_type spare = std::move(spares_.back());
  spares_.pop_back();
  spare.key() = due;
  return *queues_.insert(next, std::move(spare));
}

[[gnu::noinline]] Schedule::Queues::iterator Schedule::retire(Queues::iterator queue) {
  constexpr std::size_t kMostSpares = 8;
  last_queue_ = nullptr;
  if (spares_.size() == kMostSpares) return queues_.erase(queue);
  queue->second.clear();
  spares_.emplace_back() = queues_.extract(queue++);
  return queue;
}

// A task that is put off keeps its token, and so its turn among those that fall due with it.
void Schedule::advance(std::uint32_t frames, Driver driver) {
  const std::uint64_t next = frame_ + 1;
  frame_ += frames;
  const std::vector<TaskId> halted = list_halted ? list_halted() : std::vector<TaskId>();
  if (halted.empty() && drivers_.size() == 1) return;
  put_off_.clear();
  for (auto queue = queues_.begin(); queue != queues_.end();) {
    std::vector<Entry>& entries = queue->second;
    entries.erase(entries.begin(),
                  entries.begin() + static_cast<std::ptrdiff_t>(std::exchange(taken_, 0)));
    std::erase_if(entries, [&](const Entry& entry) {
      const Driver own = entry.driver != Driver::Newest ? entry.driver : drivers_.back();
      if (own == driver && !std::ranges::binary_search(halted, entry.task)) return false;
      if (is_current(entry)) put_off_.emplace_back(std::max(queue->first, next) + frames, entry);
      return true;
    });
    queue = entries.empty() ? retire(queue) : std::next(queue);
  }
  for (const auto& [due, entry] : put_off_) queue_for(due).push_back(entry);
  for (auto& [due, entries] : queues_) {
    if (!std::ranges::is_sorted(entries, {}, &Entry::token))
      std::ranges::sort(entries, {}, &Entry::token);
  }
}

std::optional<TaskId> Schedule::take_one_that_is_due() {
  while (!queues_.empty() && queues_.begin()->first <= frame_) {
    const std::vector<Entry>& entries = queues_.begin()->second;
    while (taken_ < entries.size()) {
      if (const Entry& entry = entries[taken_++]; is_current(entry)) return entry.task;
    }
    taken_ = 0;
    retire(queues_.begin());
  }
  return std::nullopt;
}

std::vector<Schedule::Wait> Schedule::waits() const {
  std::vector<Wait> all;
  std::size_t taken = taken_;
  for (const auto& [due, entries] : queues_) {
    for (const Entry& entry : std::span(entries).subspan(std::exchange(taken, 0))) {
      if (is_current(entry))
        all.push_back({entry.task, static_cast<std::uint32_t>(due - std::min(due, frame_))});
    }
  }
  return all;
}

bool Schedule::is_current(const Entry& entry) const {
  const Task* task = tasks_.find(entry.task);
  return task != nullptr && task->is_suspended && task->resume_token == entry.token;
}

}  // namespace ccs
