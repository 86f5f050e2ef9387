// A clone made without Git LFS holds a few lines of text in place of each large file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/diagnostics.h"

namespace ccs {

inline std::optional<Diagnostic> lfs_pointer_error(const std::string& path,
                                                   std::string_view bytes) {
  if (!bytes.starts_with("version https://git-lfs.github.com/")) return std::nullopt;
  return diagnose(Problem::GitLfsPointer,
                  "this is a Git LFS pointer, not the file itself; run 'git lfs pull'", {path});
}

}  // namespace ccs
