// The errors of diagnostics.def, by name.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ccscript/diagnostic.h"

namespace ccs {

enum class InputError {
#define CCS_DIAGNOSTIC(name, id) name,
#include "compiler/input/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

inline Diagnostic input_error(InputError error, Place place, std::string message) {
  static constexpr std::array kIds = {
#define CCS_DIAGNOSTIC(name, id) id,
#include "compiler/input/diagnostics.def"
#undef CCS_DIAGNOSTIC
  };
  return {.id = kIds[static_cast<std::size_t>(error)],
          .message = std::move(message),
          .place = std::move(place)};
}

// A clone made without Git LFS holds a few lines of text in place of each large file.
inline std::optional<Diagnostic> lfs_pointer_error(const std::string& path,
                                                   std::string_view bytes) {
  if (!bytes.starts_with("version https://git-lfs.github.com/")) return std::nullopt;
  return input_error(InputError::GitLfsPointer, {path},
                     "this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
}

}  // namespace ccs
