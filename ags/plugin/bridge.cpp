#include "ags/plugin/bridge.h"

#include <new>

#include "runtime/engine/plugin_access.h"
#include "support/os/paths.h"

namespace ccs::plugin {
namespace {

constexpr std::uint32_t kLoopLimitOfAgs = 150'000;

Engine make_engine(AgsEngine ags) {
  // With its tables, an engine takes about twice its limit in addresses. A 32-bit process needs
  // most of those for the game's pictures, and Windows counts them all towards its commit limit.
  constexpr std::size_t kMemory = std::size_t{kIsWindows ? 256 : 1024} << 20;
  constexpr std::size_t kLeastMemory = std::size_t{32} << 20;
  // Far more than AGS's own, and the interpreter takes 16 times as much beside it.
  constexpr std::size_t kStack = std::size_t{1} << 20;
  EngineOptions options{
      .memory_limit = kMemory, .stack_size = kStack, .loop_limit = kLoopLimitOfAgs};
  options.library = {.date_time = false, .system = false, .file = false};
  options.warn = [ags](const Diagnostic& warning) { ags.log(AgsLog::Warning, to_text(warning)); };
  for (;; options.memory_limit /= 2) {
    try {
      return Engine(options);
    } catch (const std::bad_alloc&) {
      if (options.memory_limit <= kLeastMemory) throw;
    }
  }
}

}  // namespace

Bridge::Bridge(AgsEngine its_ags, bool has_typed_objects)
    : ags(its_ags), engine(make_engine(ags)), values(ags, engine, proxies, has_typed_objects) {
  count_loops_across_suspensions(engine);
}

// AGS's engine is ending its objects too.
Bridge::~Bridge() { proxies.forget_objects(); }

void Bridge::follow_encoding() {
  set_collation(engine, reinterpret_cast<int (*)(const char*, const char*, int)>(
                            ags.address_of("String::CompareTo^2")));
  const auto length_of = reinterpret_cast<int (*)(void*)>(ags.address_of("String::get_Length"));
  if (length_of == nullptr) return;
  void* sample = ags.new_string("\xC3\xA9");
  ags.retain(sample);
  set_text_mode(engine, length_of(sample) == 1 ? TextMode::Utf8 : TextMode::Bytes);
  ags.release(sample);
}

}  // namespace ccs::plugin
