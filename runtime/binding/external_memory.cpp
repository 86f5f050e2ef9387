#include "runtime/binding/external_memory.h"

#include "vm/memory/heap.h"

namespace ccs {

ExternalMemory::~ExternalMemory() {
  if (bytes_ != 0) heap_->refund(bytes_);
}

void ExternalMemory::set(std::size_t bytes) {
  if (bytes > bytes_) heap_->charge(bytes - bytes_);
  if (bytes < bytes_) heap_->refund(bytes_ - bytes);
  bytes_ = bytes;
}

}  // namespace ccs
