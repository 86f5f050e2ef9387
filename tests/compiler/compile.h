// Compiles text, and sums up what the compiler said.
#pragma once

#include <string>
#include <string_view>

#include "ccscript/compiler.h"

namespace ccs::test {

inline const CompileOptions kAgs3{.dialect = Dialect::Ags3};

Result<Script> compile(std::string_view text, const CompileOptions& options = {});

// The ids of the errors, with spaces between them. Empty if there are none.
std::string errors(const Diagnostics& diagnostics);
std::string errors(std::string_view text, const CompileOptions& options = {});

// Each diagnostic as "line:column+length id", with ", " between them.
std::string places(std::string_view text, const CompileOptions& options = {});

// As the command prints them.
std::string messages(const Diagnostics& diagnostics);
std::string messages(std::string_view text, const CompileOptions& options = {});

std::string repeat(std::string_view text, std::size_t count);

}  // namespace ccs::test
