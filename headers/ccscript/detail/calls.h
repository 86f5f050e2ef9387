// The functions beneath ScriptFunction and Engine's calls. Nothing in ccs::detail is for hosts to
// use, and any of it may change. These throw Error, and each Context must be an Engine's.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "ccscript/raw.h"

namespace ccs::detail {

using namespace raw;

// A script function.
struct Target {
  static constexpr Word kCallsDelegate = ~Word{0};  // As the id of a method.

  std::shared_ptr<const Lifetime> lifetime;
  Word id;
  bool is_method = false;             // Its first argument is its object.
  bool has_narrow_parameter = false;  // A char or a short, which an argument may not fit.
};

// Without a module, searches the public modules.
Global find_variable(Context& engine, std::optional<std::uint32_t> module, std::string_view name,
                     ScriptType type);
Target find_function(Context& engine, std::uint32_t module, std::string_view name,
                     const Signature& signature, bool is_method);

[[noreturn]] void refuse_stale_function();

// Spans a call and the conversion of its values. No entity is disposed of before it ends, unless
// the call allocates.
class CallScope {
 public:
  explicit CallScope(const Lifetime* lifetime);
  explicit CallScope(Context& context);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

  Context& context() const { return context_; }

 private:
  Context& context_;
};

Word call(Context& engine, const Target& function, std::span<const Word> arguments);
// With its own CallScope, which is quicker, for a call whose values are all numbers.
Word call_with_numbers(Context& engine, const Target& function, std::span<const Word> arguments);
// Bit k of `handles` says that argument k is a handle.
RawProgress start(Context& engine, const Target& function, std::span<const Word> arguments,
                  std::uint64_t handles);
// Any task accepts a `type` of Void, which passes 0 or null, and a `result` of Void.
RawProgress resume(Context& engine, TaskId task, Word value, const ScriptType& type,
                   const ScriptType& result);

}  // namespace ccs::detail
