// Resolves a script's imports, and checks that its code uses each as what it is.
#pragma once

#include <optional>
#include <vector>

#include "ccscript/diagnostic.h"
#include "linker/module.h"
#include "linker/symbol_table.h"

namespace ccs {

// Has an entry for each slot of the import table. It is empty for an unused slot, and for an
// import that was reported in `errors`.
using ResolvedImports = std::vector<std::optional<SymbolTable::Entry>>;

// With `missing_function`, imports are lazy: a function that nobody defines resolves to that, and
// a variable to a symbol that `is_missing`.
ResolvedImports resolve_imports(const Module& module, const SymbolTable& symbols,
                                const std::optional<Symbol>& missing_function, Diagnostics& errors);

// "f^2", or "f^102" if it is variadic.
std::string counted_import(std::string_view bare, Arity arity);

// A function that is named and not called is for a delegate. Its word is then a FunctionId, or the
// host's number for it with this bit.
inline constexpr std::uint32_t kHostFunctionMark = 1U << 31;

}  // namespace ccs
