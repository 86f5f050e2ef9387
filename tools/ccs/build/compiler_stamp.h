// Tells one build of the compiler from another, even within a release. cmake/compiler_stamp.cmake
// writes the definition.
#pragma once

namespace ccs::tools {

extern const char* const kCompilerStamp;

}  // namespace ccs::tools
