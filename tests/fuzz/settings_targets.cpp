// ccs.ini, and the comments that turn warnings off.
#include "ccscript/project_settings.h"
#include "support/warning_filter.h"
#include "tests/fuzz/targets.h"

namespace ccs::test::fuzz {
namespace {

bool run_settings(std::string_view bytes) {
  const IgnoreComments comments(bytes);
  for (const std::size_t offset : comments.for_file("no-effect")) {
    require(offset < bytes.size(), "a comment lies in the text");
  }
  require(!comments.cover_line("no-effect", bytes.size() + 1), "no comment reaches past the text");
  return examine(parse_project_settings("game/ccs.ini", bytes));
}

Inputs settings_seeds() {
  return {
      "# Comment\r\napi-header = \"..\\api #1.sh\" ; why\r\napi-level = v360\r\nengine = ags\r\n",
      "warnings = error, no-unused-variable\nplugin-header = a.ash\n[Tween]\nwarnings = none\n",
      "# // ccs-ignore-file: no-effect, missing-return\n; // ccs-ignore: no-effect\n",
  };
}

}  // namespace

const Target kSettings = {"settings", run_settings, settings_seeds};

}  // namespace ccs::test::fuzz
