// Which warnings the user wants, by the options and by comments in the source.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/compiler.h"
#include "support/diagnostics.h"

namespace ccs {

bool is_enabled(const CompileOptions& options, std::string_view id, ProblemKind kind);
// Whether a FileWarning's `file` means this one.
bool section_covers(std::string_view section, std::string_view path);
bool is_disabled_in(const CompileOptions& options, std::string_view id, std::string_view path);

// "// ccs-ignore: ID, ID" covers its line, and the next if it stands alone. "// ccs-ignore-file:
// ID" covers the file.
class IgnoreComments {
 public:
  explicit IgnoreComments(std::string_view text);

  bool cover_line(std::string_view id, std::size_t offset) const;
  // The offsets of the comments that turn the warning off for their file.
  const std::vector<std::size_t>& for_file(std::string_view id) const;

 private:
  struct Uses {
    std::map<std::size_t, std::size_t> lines;  // From the end of what is covered to its start.
    std::vector<std::size_t> for_file;
  };

  std::map<std::string, Uses, std::less<>> uses_;
};

}  // namespace ccs
