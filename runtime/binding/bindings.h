// What has been bound to an engine: its declarations, and the natives and variables behind them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ccscript/raw.h"
#include "runtime/binding/declarations.h"
#include "vm/core/environment.h"

namespace ccs {

// Anything that only has to stay alive for a time.
using Kept = std::vector<std::shared_ptr<void>>;

// Their destructors may keep more.
[[gnu::noinline]] inline void let_go(Kept& kept) { std::exchange(kept, {}).clear(); }

constexpr ValueKind kind_of(raw::ScriptType type) {
  if (type.is_handle()) return ValueKind::Handle;
  if (type.kind == raw::ScriptType::Kind::Void) return ValueKind::None;
  return type.kind == raw::ScriptType::Kind::Float ? ValueKind::Float : ValueKind::Integer;
}

// What a Native does not say of a function that was bound.
struct NativeDetails {
  raw::Signature signature;
  raw::ResultCopy copy;
  bool is_mutating;
  bool is_default;
};

class Bindings {
 public:
  explicit Bindings(Environment& env) : env_(env) {}

  // A built-in function is the library's or the runtime's. It has no declaration, comes before any
  // other binding, and its data must outlive the engine's modules. `ags3`, if given, serves the
  // modules that were compiled for AGS 3.
  void define_builtin(std::string_view name, const raw::NativeFunction& function,
                      Intrinsic intrinsic = Intrinsic::None,
                      const raw::NativeFunction* ags3 = nullptr);
  bool is_builtin(std::uint32_t native) const { return native < builtin_count_; }
  template <typename Predicate>
  bool has_builtin(Predicate is_wanted_name) const {
    for (std::uint32_t native = 0; native < builtin_count_; ++native) {
      if (is_wanted_name(env_.natives[native].name)) return true;
    }
    return false;
  }

  // What these define belongs to `owner`.
  void define_function(const std::string& name, raw::NativeFunction function);
  Address define_variable(const std::string& name, raw::ScriptType type);
  // Frees the native or the variable of a symbol that is no longer defined.
  void free_symbol(const Symbol& symbol);

  // What an import of this name gets. Null unless that is a bound function.
  const NativeDetails* find_function(std::string_view name) const;
  const NativeDetails& details_of(std::uint32_t native) const { return details_.at(native); }
  // The bound variables that can hold an object.
  std::span<const Address> handle_variables() const { return handle_variables_; }

  // Zeroed memory for as long as the engine lives.
  Address allocate_global(std::uint32_t size);

  Declarations declarations;
  BindingOwner* owner = nullptr;  // Of what is bound now. Null is the host.
  Kept kept;  // Until the engine ends, such as the data of the host's functions.

 private:
  Symbol add_native(std::string_view name, const raw::NativeFunction& function,
                    Intrinsic intrinsic);
  void define(const std::string& name, const Symbol& symbol, std::shared_ptr<void> data = {});

  Environment& env_;
  std::uint32_t builtin_count_ = 0;
  std::unordered_map<std::uint32_t, NativeDetails> details_;  // By their place in natives.
  std::vector<std::uint32_t> free_natives_;
  std::vector<Address> free_variables_;
  std::vector<Address> handle_variables_;
  Address global_block_ = 0;
  std::uint32_t global_bytes_left_ = 0;  // At the start of that block.
};

}  // namespace ccs
