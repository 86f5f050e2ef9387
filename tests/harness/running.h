// Compiles and runs scripts in this process, through the public API. What goes wrong before a
// script runs is thrown, which fails the test.
#pragma once

#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::test {

// It has the standard headers, which are compiled once for all tests.
const Compiler& standard_compiler(Dialect dialect = Dialect::Ags4);

// A file whose path ends in .ash is a header for the scripts after it.
std::vector<Script> compile_all(const std::vector<SourceFile>& files,
                                Compiler compiler = standard_compiler());
// The script is called test.asc.
Script compile(std::string text, Dialect dialect = Dialect::Ags4);

// Gives the last module.
ModuleId link_all(Engine& engine, std::vector<Script> scripts);

// As users see them. Empty if the scripts link.
std::string link_errors(std::vector<Script> scripts);

// A result as a number, or an error as users see it.
std::string describe(const Result<std::int32_t>& result);

// Calls `main` in the last script. Gives the lines that it displays, and then describes its result.
// Throws unless all tiers give the same, and leave as many objects.
std::string run(const std::vector<Script>& scripts, const EngineOptions& options = {});

// What the interpreter makes of the last script.
std::string translations(std::vector<Script> scripts);

}  // namespace ccs::test
