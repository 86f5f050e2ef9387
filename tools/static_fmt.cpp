// Debian has fmt only as a shared library, and loading that with its C++ runtime takes as long as
// all the rest of `ccs run`. Its header-only form would add seconds to the compiling of every file.
// So this one file, built header-only, compiles the function that fmt::format calls, and the linker
// then finds that it does not need the shared library.
#include <fmt/format.h>

namespace ccs::tools {

using Vformat = std::string (*)(fmt::string_view, fmt::format_args);
extern const Vformat kVformat = &fmt::vformat;

}  // namespace ccs::tools
