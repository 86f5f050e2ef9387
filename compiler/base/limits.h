// The limits that keep time, memory and stack bounded for any input. docs/compiler.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ccs::compiler {

inline constexpr std::uint32_t kMebibyte = 1024 * 1024;

// Of one file with those that it includes, before and after its macros are expanded.
inline constexpr std::size_t kMaxFileSize = std::size_t{32} * kMebibyte;
inline constexpr std::size_t kMaxTokens = 8'000'000;
inline constexpr std::size_t kMaxNameLength = 1000;
// All the macro text that one use of a macro brings in.
inline constexpr std::size_t kMaxMacroExpansion = kMebibyte;
inline constexpr std::size_t kMaxIncludeDepth = 100;
// Directives obeyed for one header or script. Each costs a read, also of a file that is skipped.
inline constexpr std::size_t kMaxIncludes = 10'000;
inline constexpr std::size_t kMaxIncludedBytes = 8 * kMaxFileSize;

// Of expressions, statements, macros and types, each on its own. The passes recurse this deep.
// Chains of `else if`, and of operators that group to the left, are walked in a loop.
inline constexpr std::uint32_t kMaxNesting = 500;
// Entries on the parser's stack, which is on the heap. Parentheses and `else if` count only here.
inline constexpr std::ptrdiff_t kMaxParserDepth = 400'000;

// Of one type, of a script's globals, and of a function's locals.
inline constexpr std::uint32_t kMaxDataSize = 128 * kMebibyte;

// Link names add 100 to the count to mark a variadic function.
inline constexpr std::size_t kMaxParameters = 99;
inline constexpr std::size_t kMaxAgs4Parameters = 14;

// Of errors, and of warnings, for one file.
inline constexpr std::size_t kMaxReports = 1000;

}  // namespace ccs::compiler
