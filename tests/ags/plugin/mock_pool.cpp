#include "tests/ags/plugin/mock_pool.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "tests/ags/plugin/mock_ags.h"

namespace ccs::test {

// A handle is soon used again.
std::int32_t MockPool::add(Managed object) {
  std::int32_t handle = 1;
  while (objects_.contains(handle)) ++handle;
  return handles_[objects_.emplace(handle, std::move(object)).first->second.address()] = handle;
}

void* MockPool::make(std::string type, std::string_view bytes, std::size_t length) {
  std::vector<char> own(bytes.size() + 1);
  std::ranges::copy(bytes, own.begin());
  return object_with(add({std::move(type), std::move(own), length}));
}

std::int32_t MockPool::add_fixed(std::string type, void* address) {
  return add({.type = std::move(type), .fixed = address});
}

std::int32_t MockPool::handle_of(const void* object) const {
  const auto found = handles_.find(object);
  if (found == handles_.end()) MockAgs::running().quit("the pointer is not a managed object's");
  return found->second;
}

void* MockPool::object_with(std::int32_t handle) {
  const auto found = objects_.find(handle);
  return found != objects_.end() ? found->second.address() : nullptr;
}

int MockPool::release(void* object) {
  const std::int32_t handle = handle_of(object);
  Managed& managed = objects_.at(handle);
  const int count = --managed.count;
  if (count < 0) MockAgs::running().quit("a " + managed.type + " was released too often");
  if (count == 0 && managed.fixed == nullptr) dispose(handle);
  return count;
}

void MockPool::dispose(std::int32_t handle) {
  Managed gone = std::move(objects_.extract(handle).mapped());
  handles_.erase(gone.address());
  if (gone.type == "Overlay") MockAgs::running().say(std::string("free ") + gone.bytes.data());
  for (std::size_t i = 0; gone.type == "handles" && i < gone.length; ++i) {
    std::int32_t element = 0;
    std::memcpy(&element, &gone.bytes[i * sizeof element], sizeof element);
    if (element != 0) release(object_with(element));
  }
}

void MockPool::collect() {
  std::vector<std::int32_t> unused;
  for (const auto& [handle, object] : objects_) {
    if (object.count == 0 && object.fixed == nullptr) unused.push_back(handle);
  }
  for (const std::int32_t handle : unused) dispose(handle);
}

std::string MockPool::counts() const {
  std::string text;
  for (const auto& [handle, object] : objects_) {
    if (object.fixed == nullptr)
      text += fmt::format("{}{}:{}", text.empty() ? "" : " ", object.type, object.count);
  }
  return text;
}

int MockPool::references_to_fixed() const {
  int sum = 0;
  for (const auto& [handle, object] : objects_) sum += object.fixed != nullptr ? object.count : 0;
  return sum;
}

void MockPool::restore(const Objects& saved) {
  std::erase_if(objects_, [](const auto& entry) { return entry.second.fixed == nullptr; });
  for (const auto& [handle, object] : saved)
    objects_.try_emplace(handle, object).first->second.count = object.count;
  handles_.clear();
  for (auto& [handle, object] : objects_) handles_[object.address()] = handle;
}

}  // namespace ccs::test
