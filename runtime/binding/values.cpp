// Text, arrays and variables, as bindings see them.
#include <fmt/core.h>

#include <limits>

#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"

namespace ccs {

void BindingContext::retain(Word object) {
  with_faults_as_errors([&] { env.heap.retain(object); });
}

void BindingContext::release(Word object) { env.heap.release(object); }

std::string_view BindingContext::text_at(Word text) {
  return with_faults_as_errors([&] { return env.strings.bytes_at(text); });
}

raw::Rooted BindingContext::new_string(std::string_view text) {
  // Script text ends at a NUL, so only the padding of a buffer may follow one.
  const std::size_t end = text.find('\0');
  if (text.find_first_not_of('\0', end) != std::string_view::npos) {
    throw_error(
        Problem::OutOfRange,
        fmt::format("the text goes on after a NUL at byte {}, which a String cannot hold", end));
  }
  text = text.empty() ? "" : text.substr(0, end);  // An empty view may have no data at all.
  return {*this, with_faults_as_errors([&] { return env.strings.create(text); })};
}

std::string BindingContext::format(std::string_view pattern, std::span<const Word> arguments) {
  return with_faults_as_errors([&] { return formatter(pattern, arguments); });
}

raw::Rooted BindingContext::new_array(raw::ScriptType element, std::size_t count) {
  constexpr std::size_t kLongest = std::numeric_limits<std::int32_t>::max();
  return {*this, with_faults_as_errors([&] {
            return env.heap.new_array(
                element.is_handle() ? TypeId::HandleArray : TypeId::PlainArray,
                static_cast<std::int32_t>(std::min(count, kLongest)), element.size());
          })};
}

// A header that was written by hand can disagree with the host about any of this.
raw::Elements BindingContext::elements_of(Word array, raw::ScriptType element) {
  if (array == 0) return {0, 0};
  return with_faults_as_errors([&] {
    const Heap& heap = env.heap;
    const ManagedType& type = heap.type_of(array);
    const ObjectHeader header = heap.header(array);
    if (header.size != std::uint64_t{header.length} * element.size() ||
        type.handles.empty() == element.is_handle() || !heap.is_object(array)) {
      throw_error(Problem::WrongType,
                  fmt::format("the host expects another type of array than this {}", type.name));
    }
    env.memory.range(array, header.size);
    return raw::Elements{array, header.length};
  });
}

void* BindingContext::memory_at(Word address) { return env.memory.at(address); }

Word BindingContext::load(Word address, raw::ScriptType type) {
  const Memory memory = env.memory;
  switch (type.size()) {
    case 1: return memory.load<std::uint8_t>(address);
    case 2: return to_word(memory.load<std::int16_t>(address));
    default: return memory.load(address);
  }
}

void BindingContext::store(Word address, raw::ScriptType type, Word value) {
  const Memory memory = env.memory;
  if (type.is_handle()) {
    return with_faults_as_errors([&] { env.heap.store_handle(address, value); });
  }
  switch (type.size()) {
    case 1: return memory.store(address, static_cast<std::uint8_t>(value));
    case 2: return memory.store(address, static_cast<std::uint16_t>(value));
    default: return memory.store(address, value);
  }
}

void BindingContext::assign(Word address, raw::ScriptType type, Word value) {
  store(address, type, value);
  dispose_of_the_unreferenced();
}

}  // namespace ccs
