#include "vm/machine/task.h"

#include <algorithm>

namespace ccs {

Task& TaskTable::add(TaskId id) {
  if (id == TaskId::None) id = TaskId{number_of(last_id) + 1};
  if (2 * tasks_.size() >= cache_.size()) cache_ = std::vector<Task*>(2 * cache_.size());
  last_id = std::max(last_id, id);
  return tasks_.emplace(id, Task{id}).first->second;
}

void TaskTable::remove(Task& task) {
  if (task.is_suspended) mark_as_running(task);
  release_references(task);
  heap_.refund(task.bytes_charged);
  cached_for(task.id) = nullptr;
  tasks_.erase(TaskId{task.id});
}

Task* TaskTable::search(TaskId id) {
  const auto found = tasks_.find(id);
  return found != tasks_.end() ? cached_for(id) = &found->second : nullptr;
}

std::vector<TaskId> TaskTable::ids() const {
  std::vector<TaskId> ids;
  for (const auto& [id, task] : tasks_)
    if (task.is_suspended) ids.push_back(id);
  std::ranges::sort(ids);
  return ids;
}

void TaskTable::count_references(const JitTier* jit, const std::function<void(Task&)>& tidy) {
  for (; !uncounted_.empty(); uncounted_.pop_back()) {
    Task& task = *uncounted_.back();
    const auto count = [&](Word word) {
      const Address object = heap_.object_around(word);
      if (object == 0) return;
      task.counted.push_back(object);
      heap_.retain(object);
    };
    bool has_object = false;
    for_each_word_in(task.stack.from(0),
                     [&](Word word) { has_object = has_object || heap_.object_around(word) != 0; });
    if (has_object) {
      tidy(task);
      for_each_word_in(task.stack.from(0), count);
    }
    task.translated.for_each_word(count);
    task.bytecode.for_each_word(count);
    if (!task.native.empty()) jit->for_each_root(task.native, count);
    task.uncounted_index = kCounted;
  }
}

void TaskTable::release_references(Task& task) {
  for (const Address object : task.counted) heap_.release(object);
  task.counted.clear();
}

}  // namespace ccs
