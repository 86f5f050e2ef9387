#include "vm/memory/arena.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "vm/base/fault.h"

namespace ccs {
namespace {

constexpr std::uint32_t whole_pages(std::uint32_t bytes) { return bytes / kPageSize * kPageSize; }

}  // namespace

std::span<std::uint8_t> Memory::range(Address address, std::uint32_t size) const {
  if (std::uint64_t{address} + size > std::uint64_t{mask} + 1) {
    throw Fault{
        Problem::InvalidAddress,
        fmt::format("{} bytes at address {:#x} lie outside the script's memory", size, address)};
  }
  return {base + address, size};
}

void Memory::clear(Address address, std::uint32_t size) const {
  std::memset(range(address, size).data(), 0, size);
}

Arena::Arena(std::uint32_t size, std::uint32_t stack_size)
    : size_(whole_pages(size)),
      mapping_(std::size_t{kPageSize} + std::bit_ceil(size_) + kPageSize),
      memory_{mapping_.as<std::uint8_t>() + kPageSize, std::bit_ceil(size_) - 1},
      stack_end_(stack_begin() +
                 std::max(whole_pages(std::min(stack_size, size_ / 4)), kPageSize)) {}

}  // namespace ccs
