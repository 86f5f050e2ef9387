#include "runtime/library/library.h"

#include "runtime/library/format.h"
#include "vm/machine/script_error.h"

namespace ccs {

Library::Library(BindingContext& context, Options options)
    : env(context.env),
      context_(context),
      options_(std::move(options)),
      random_state_(options_.random_seed) {
  context.formatter = [this](std::string_view pattern, Rest arguments) {
    const Work work(*this);
    return std::string(format_text(*this, pattern, arguments));
  };
  define_core(*this);
  define_string_methods(*this);
  define_old_strings(*this);
  if (options_.library.maths) define_maths(*this);
  if (options_.library.collections) {
    define_collections(*this);
    define_sorting(*this);
  }
  if (options_.library.date_time) define_date_time(*this);
  if (options_.library.system) define_system(*this);
  if (options_.library.file) define_file(*this);
}

void Library::display(std::string_view line) const {
  if (options_.display) options_.display(line);
}

void Library::warn(std::string message) const {
  if (!options_.warn) return;
  options_.warn(locate(as_warning(diagnose(Problem::InvalidArgument, std::move(message))),
                       context_.machine.running_frames()));
}

void Library::reject(std::string message) {
  throw Fault{Problem::InvalidArgument, std::move(message)};
}

void Library::charge_working_memory(std::size_t bytes) {
  env.heap.charge(bytes - working_memory_);
  working_memory_ = bytes;
}

void Library::release_working_memory() {
  std::string().swap(scratch);
  env.heap.refund(std::exchange(working_memory_, 0));
}

// SplitMix64: its whole state is one number, and it gives the same sequence on every platform.
std::uint32_t Library::random_bits() {
  std::uint64_t bits = random_state_ += 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return static_cast<std::uint32_t>((bits ^ (bits >> 31)) >> 32);
}

Handle Library::new_string_array(std::size_t count,
                                 const std::function<std::string_view(std::size_t)>& item) const {
  const Retained array(env.heap, env.heap.new_array(TypeId::HandleArray,
                                                    static_cast<std::int32_t>(count), kWordSize));
  for (Word i = 0; i < count; ++i) {
    env.heap.store_handle(array.address() + i * kWordSize, env.strings.create(item(i)));
  }
  return {array.address()};
}

std::span<std::uint8_t> Library::array_bytes(Handle array) const {
  if (array.address == 0) raise_null_pointer();
  return env.memory.range(array.address, env.heap.header(array.address).size);
}

}  // namespace ccs
