// Obeys directives and expands macros. AGS replaces macros as text, so `SIZE.0` can be a float;
// this pass does the same, and records where each piece of its output came from.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compiler/base/names.h"
#include "compiler/base/reporter.h"
#include "compiler/preprocess/version.h"

namespace ccs::compiler {

// From `output_begin` until the next segment, the output is either a copy of the source from
// `source.begin` on, or the expansion of the macro named at `source`.
struct Segment {
  std::uint32_t output_begin;
  Range source;
  bool is_expansion;
};

// Text that #ifdef or #ifndef left out. It explains why a name is missing.
struct SkippedText {
  Range range;
  std::string macro;
  bool needs_macro;  // Or else it needs the macro to be undefined.
};

struct Preprocessed {
  std::string text;  // Line for line with the source.
  std::vector<Segment> segments;
  std::vector<SkippedText> skipped;
  std::string module;      // From #module.
  bool complete = true;    // False if a limit cut it short.
  bool ends_open = false;  // Within a comment or a conditional.
  bool changes_macros = false;
};

// Macros are found in `names`, and the file's own are left there, allocated in `arena`. Files
// are included into `source`, but for those whose path `has_read` knows.
Preprocessed preprocess(Source& source, const Version& version, Names& names, Arena& arena,
                        const std::function<bool(const std::string&)>& has_read,
                        Reporter& reporter);

}  // namespace ccs::compiler
