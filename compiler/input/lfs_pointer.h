// The errors of diagnostics.def, by name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"

namespace ccs {

#define CCS_DIAGNOSTIC(name, id) inline constexpr const char* k##name = id;
#include "compiler/input/diagnostics.def"
#undef CCS_DIAGNOSTIC

// A clone made without Git LFS holds a few lines of text in place of each large file.
inline std::optional<Diagnostic> lfs_pointer_error(const std::string& path,
                                                   std::string_view bytes) {
  if (!bytes.starts_with("version https://git-lfs.github.com/")) return std::nullopt;
  return Diagnostic{.id = kGitLfsPointer,
                    .message = "this is a Git LFS pointer, not the file itself; run 'git lfs pull'",
                    .place = {path}};
}

}  // namespace ccs
