// Text, arrays and variables, as the conversions in the public headers need them.
#include <fmt/core.h>

#include <limits>

#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"
#include "runtime/library/format.h"

namespace ccs::detail {

Held::Held(Host& host, Word object) : host_(&host), object_(object) {
  with_faults_as_errors([&] { host.env.heap.retain(object); });
}

Held::~Held() { host_->env.heap.release(object_); }

std::string_view text_at(Host& host, Word text) {
  return with_faults_as_errors([&] { return host.env.strings.bytes_at(text); });
}

Held new_string(Host& host, std::string_view text) {
  // Script text ends at a NUL, so only the padding of a buffer may follow one.
  const std::size_t end = text.find('\0');
  if (text.find_first_not_of('\0', end) != std::string_view::npos) {
    throw_error(
        Problem::OutOfRange,
        fmt::format("the text goes on after a NUL at byte {}, which a String cannot hold", end));
  }
  text = text.empty() ? "" : text.substr(0, end);  // An empty view may have no data at all.
  return {host, with_faults_as_errors([&] { return host.env.strings.create(text); })};
}

std::string format_words(Host& host, std::string_view format, std::span<const Word> arguments) {
  const Library::Work work(host.library);
  return std::string(
      with_faults_as_errors([&] { return format_text(host.library, format, arguments); }));
}

Held new_array(Host& host, ScriptType element, std::size_t count) {
  constexpr std::size_t kLongest = std::numeric_limits<std::int32_t>::max();
  return {host, with_faults_as_errors([&] {
            return host.env.heap.new_array(
                element.is_handle() ? TypeId::HandleArray : TypeId::PlainArray,
                static_cast<std::int32_t>(std::min(count, kLongest)), element.size());
          })};
}

// A header that was written by hand can disagree with the host about any of this.
Elements elements_of(Host& host, Word array, ScriptType element) {
  if (array == 0) return {0, 0};
  return with_faults_as_errors([&] {
    const Heap& heap = host.env.heap;
    const ManagedType& type = heap.type_of(array);
    const ObjectHeader header = heap.header(array);
    if (header.size != std::uint64_t{header.length} * element.size() ||
        type.handles.empty() == element.is_handle() || !heap.is_object(array)) {
      throw_error(Problem::WrongType,
                  fmt::format("the host expects another type of array than this {}", type.name));
    }
    host.env.memory.range(array, header.size);
    return Elements{array, header.length};
  });
}

void* memory_at(Host& host, Word address) { return host.env.memory.at(address); }

Word load(Host& host, Word address, ScriptType type) {
  const Memory memory = host.env.memory;
  switch (type.size()) {
    case 1: return memory.load<std::uint8_t>(address);
    case 2: return to_word(memory.load<std::int16_t>(address));
    default: return memory.load(address);
  }
}

void store(Host& host, Word address, ScriptType type, Word value) {
  const Memory memory = host.env.memory;
  if (type.is_handle()) {
    return with_faults_as_errors([&] { host.env.heap.store_handle(address, value); });
  }
  switch (type.size()) {
    case 1: return memory.store(address, static_cast<std::uint8_t>(value));
    case 2: return memory.store(address, static_cast<std::uint16_t>(value));
    default: return memory.store(address, value);
  }
}

void assign(Host& host, Word address, ScriptType type, Word value) {
  store(host, address, type, value);
  host.dispose_of_the_unreferenced();
}

}  // namespace ccs::detail
