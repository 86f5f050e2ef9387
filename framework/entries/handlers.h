// Finds the lifecycle functions of an entry, and checks how they are declared.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framework/entries/entry.h"

namespace ccs::framework {

using detail::MethodName;

// The manifest's class, and then its ancestors as far as the script's rtti shows them.
std::vector<std::string> find_classes(const Manifest& manifest, const Script& script);

// It needs the script's sctoc, and without that leaves all to the engine's own check.
Diagnostics check_handlers(const Manifest& manifest, const Script& script);

// An inherited method may be in a dependency.
std::optional<MethodName> locate_method(const Engine& engine, const Entry& entry,
                                        std::string_view name);

// Of a linked entry.
Result<Handlers> find_handlers(const Engine& engine, const Entry& entry);

}  // namespace ccs::framework
