#include "runtime/binding/bindings.h"

#include <algorithm>

#include "linker/imports.h"
#include "runtime/binding/binding_owner.h"
#include "runtime/binding/faults.h"

namespace ccs {
namespace {

std::uint32_t take_last(std::vector<std::uint32_t>& slots) {
  const std::uint32_t last = slots.back();
  slots.pop_back();
  return last;
}

}  // namespace

Symbol Bindings::add_native(std::string_view name, const raw::NativeFunction& function,
                            Intrinsic intrinsic) {
  const raw::Signature& signature = function.signature;
  if (free_natives_.empty()) env_.natives.emplace_back();
  const std::uint32_t native = free_natives_.empty()
                                   ? static_cast<std::uint32_t>(env_.natives.size() - 1)
                                   : take_last(free_natives_);
  env_.natives[native] = {std::string(SymbolName(name).bare), function.code, function.data.get(),
                          kind_of(signature.result),          intrinsic,     function.may_suspend};
  return {.kind = Symbol::Kind::HostFunction,
          .value = native,
          .arity = {static_cast<std::uint32_t>(signature.parameters.size()), signature.is_variadic},
          .is_method = function.is_method,
          .yields = function.may_suspend};
}

void Bindings::define(const std::string& name, const Symbol& symbol, std::shared_ptr<void> data) {
  env_.program.define(name, symbol);
  if (owner != nullptr) {
    owner->add_symbol(name, symbol, std::move(data));
  } else if (data != nullptr) {
    kept.push_back(std::move(data));
  }
}

void Bindings::define_builtin(std::string_view name, const raw::NativeFunction& function,
                              Intrinsic intrinsic, const raw::NativeFunction* ags3) {
  Symbol symbol = add_native(name, function, intrinsic);
  if (ags3 != nullptr) symbol.ags3_value = add_native(name, *ags3, intrinsic).value;
  env_.program.define(std::string(name), symbol);
  builtin_count_ = static_cast<std::uint32_t>(env_.natives.size());
}

// As in AGS, the name has no "^N", so that a script can define a function in its place.
void Bindings::define_function(const std::string& name, raw::NativeFunction function) {
  const Symbol symbol = add_native(name, function, Intrinsic::None);
  details_.insert_or_assign(symbol.value,
                            NativeDetails{std::move(function.signature), function.copy,
                                          function.is_mutating, function.is_default});
  define(name, symbol, std::move(function.data));

  if (!SymbolName(name).suffix.empty()) return;
  // The library's methods do have a "^N", and an import would find them first.
  const std::string exact = counted_import(name, symbol.arity);
  if (env_.program.resolve(exact)->name == exact) env_.program.define(exact, symbol);
}

Address Bindings::define_variable(const std::string& name, raw::ScriptType type) {
  const Address address =
      free_variables_.empty() ? allocate_global(kWordSize) : take_last(free_variables_);
  if (type.is_handle()) handle_variables_.push_back(address);
  define(name, {Symbol::Kind::Variable, address});
  return address;
}

void Bindings::free_symbol(const Symbol& symbol) {
  if (symbol.kind == Symbol::Kind::HostFunction) {
    env_.natives[symbol.value] = {};
    return free_natives_.push_back(symbol.value);
  }
  if (std::erase(handle_variables_, symbol.value) != 0) env_.heap.store_handle(symbol.value, 0);
  env_.memory.store(symbol.value, Word{0});
  free_variables_.push_back(symbol.value);
}

const NativeDetails* Bindings::find_function(std::string_view name) const {
  if (details_.empty()) return nullptr;
  const auto entry = env_.program.resolve(name);
  if (!entry || entry->symbol->kind != Symbol::Kind::HostFunction) return nullptr;
  const auto found = details_.find(entry->symbol->value);
  return found != details_.end() ? &found->second : nullptr;
}

Address Bindings::allocate_global(std::uint32_t size) {
  if (size > global_bytes_left_) {
    const std::optional<DataSpace::Block> block =
        env_.heap.allocate_data(std::max(size, kPageSize));
    if (!block) with_faults_as_errors([&] { env_.heap.raise_out_of_memory(size); });
    global_block_ = block->address;
    global_bytes_left_ = static_cast<std::uint32_t>(block->bytes.size());
  }
  global_bytes_left_ -= size;
  return global_block_ + global_bytes_left_;
}

}  // namespace ccs
