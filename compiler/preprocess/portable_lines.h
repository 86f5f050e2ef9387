// Reads a file's lines as the preprocessor of AGS's Editor does, to find what that would stumble
// on.
#pragma once

#include <string_view>

#include "compiler/base/names.h"
#include "compiler/base/reporter.h"

namespace ccs::compiler {

class PortableLines {
 public:
  PortableLines(const Source& source, const Names& names, Reporter& reporter)
      : source_(source), names_(names), reporter_(reporter) {}

  // For each line in turn.
  void check(Range line, bool is_skipped);
  // After the last line, if a Ctrl-Z followed it.
  void check_control_z();

 private:
  std::size_t skip_quotes(Range line, std::size_t open, bool is_skipped);
  bool has_macro(std::string_view text) const;

  const Source& source_;
  const Names& names_;
  Reporter& reporter_;
  bool in_comment_ = false;
  bool end_is_ignored_ = false;  // The last line ends in a comment, or is a directive.
};

}  // namespace ccs::compiler
