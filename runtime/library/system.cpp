// System: the log, and the name of the locale.
#include <algorithm>

#include "runtime/library/format.h"
#include "runtime/library/library.h"

namespace ccs {
namespace {

void write_log(Library& library, std::int32_t level, std::string_view format, Rest arguments) {
  const auto& log = library.options().log;
  if (!log) return;
  log(std::clamp(static_cast<LogLevel>(level), LogLevel::Alert, LogLevel::Debug),
      format_message(library, format, arguments));
}

Handle locale_name(Library& library) {
  return {library.env.strings.create(library.options().locale_name.c_str())};
}

}  // namespace

void define_system(Library& library) {
  library.define<write_log>("System::Log^102");
  library.define<locale_name>("System::get_LocaleName");
}

}  // namespace ccs
