// Compares the types that the host uses with those that a script has declared. A script's come from
// its debug data, and are taken on trust where it has none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ccscript/raw.h"
#include "linker/module.h"
#include "runtime/binding/declarations.h"

namespace ccs {

// Whether a value of one type can be one of the other. The value may still not fit: a number can be
// too great, and an object can be only of a base.
bool are_compatible(const Declarations& declarations, raw::ScriptType a, raw::ScriptType b);

// As in "the host expects a float".
std::string describe(const Declarations& declarations, raw::ScriptType type);

struct DeclaredType {
  // Nothing if it is not known. An array has one dimension, as debug data does not count them, and
  // a struct that the host has not bound has no key.
  std::optional<raw::ScriptType> type{};
  std::uint32_t size = 0;
  std::string name{};

  bool suits(const Declarations& declarations, raw::ScriptType used) const;
};

DeclaredType declared_type(const Declarations& declarations, const Script& script, std::uint32_t id,
                           std::uint32_t field_flags);

struct DeclaredFunction {
  DeclaredType result{};
  std::vector<DeclaredType> parameters{};
  bool has_narrow_parameter = false;  // A char or a short.

  // Throws the Error "out-of-range".
  void check_arguments(std::span<const raw::Word> arguments) const;
};

// Remembers the declarations of linked functions, as finding one searches the debug data.
class DeclaredFunctions {
 public:
  explicit DeclaredFunctions(const Declarations& declarations) : declarations_(declarations) {}

  const DeclaredFunction& of(const Function& function) {
    const auto index = static_cast<std::size_t>(function.id);
    return index < known_.size() && known_[index] != nullptr ? *known_[index] : add(function);
  }

  // For when a module goes, as the ids of its functions are used again.
  void forget_all() {
    for (; !added_.empty(); added_.pop_back()) known_[added_.back()].reset();
  }

 private:
  const DeclaredFunction& add(const Function& function);

  const Declarations& declarations_;
  std::vector<std::unique_ptr<DeclaredFunction>> known_;  // By FunctionId.
  std::vector<std::size_t> added_;                        // The places in use there.
};

}  // namespace ccs
