// When each waiting task is to be resumed, in frames. The engine owns this, so that saves include
// it. A Scheduler is the host's way to use it.
//
// An engine may have several Schedulers, as beside a ScriptHost. A task counts the frames of only
// one: that which has planned it, or else the newest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "vm/machine/task.h"

namespace ccs {

class Schedule {
 public:
  struct Wait {
    TaskId task;
    std::uint32_t frames_left;
  };

  enum class Driver : std::uint64_t { Newest };

  explicit Schedule(TaskTable& tasks) : tasks_(tasks) {}

  Driver add_driver();
  // Says whether it was the last.
  bool remove_driver(Driver driver);

  // Replaces the task's earlier plan. The task is due in the next frame at the earliest.
  void add(TaskId task, std::uint32_t frames, Driver driver = Driver::Newest);
  // The same for one of waits(), which may be due already.
  void put_back(Wait wait, Driver driver = Driver::Newest);

  void advance(std::uint32_t frames, Driver driver);
  std::optional<TaskId> take_one_that_is_due();

  // In the order in which the tasks fall due.
  std::vector<Wait> waits() const;

  // Gives the tasks for which no frames pass just now, in order of their ids. May be empty.
  std::function<std::vector<TaskId>()> list_halted;
  // The task that a Scheduler is resuming.
  TaskId resumed = TaskId::None;

 private:
  // An entry counts only while its task still has its token, so none has to be searched for.
  struct Entry {
    std::uint64_t token;
    TaskId task;
    Driver driver;
  };
  // By the frame in which they are due. Each is in order of tokens.
  using Queues = std::map<std::uint64_t, std::vector<Entry>>;

  bool is_current(const Entry& entry) const;
  std::vector<Entry>& queue_for(std::uint64_t due);
  Queues::value_type& find_or_add_queue(std::uint64_t due);
  Queues::iterator retire(Queues::iterator queue);

  TaskTable& tasks_;
  Queues queues_;
  Queues::value_type* last_queue_ = nullptr;
  std::size_t taken_ = 0;                                 // From the first of them.
  std::vector<Queues::node_type> spares_;                 // So that frames allocate nothing.
  std::vector<std::pair<std::uint64_t, Entry>> put_off_;  // Only within advance().
  std::vector<Driver> drivers_;                           // Oldest first.
  std::uint64_t drivers_made_ = 0;
  std::uint64_t frame_ = 0;
  std::uint64_t tokens_made_ = 0;
};

}  // namespace ccs
