// The metadata of script modules.
#include <algorithm>

#include "ccscript/entries.h"
#include "runtime/modules/load_order.h"
#include "runtime/modules/metadata.h"
#include "tests/fuzz/targets.h"

namespace ccs::test::fuzz {
namespace {

bool run_metadata(std::string_view bytes) {
  const Manifest manifest = read_manifest("Scripts/a/script.asc", bytes, "a");
  require(modules::find_load_order(std::vector{&manifest}).order.size() == 1, "it has its place");

  std::string blanked(bytes);
  modules::blank_metadata(blanked);
  require(
      std::ranges::equal(bytes, blanked,
                         [](char was, char is) { return is == was || (is == ' ' && was != '\n'); }),
      "blanking moves nothing");

  if (manifest.errors.empty()) {
    const Manifest again = read_manifest(manifest.path, manifest.block, "a");
    require(again.errors.empty() && again.id == manifest.id &&
                std::ranges::equal(manifest.fields, again.fields,
                                   [](const Manifest::Field& a, const Manifest::Field& b) {
                                     return a.name == b.name && a.value == b.value;
                                   }),
            "the block gives the same manifest");
  }
  return examine(manifest.errors.empty(), manifest.errors) && !manifest.block.empty();
}

Inputs test_blocks() {
  return {
      "[runtime name=\"Quest log\" version=\"1.2.0\" entry=\"log.asc\" files=\"ui.asc\"]\n"
      "[runtime.depends required=\"core>=1.0.0\" optional=\"overlay, a\"]\n"
      "[runtime.messages topics=\"quest.done;room.entered\"]\nint a[2];",
      "\xEF\xBB\xBF#define A 'x'\r\n[ executor class = Enemy, enabled='no' ]\r\nvoid f() { \"[\"; "
      "}",
      "/* A note.\n * [script id=\"b\"\n *   tags=\"x;y\"] */\n// [script.depends "
      "required=\"c<2-rc\"]\n",
  };
}

}  // namespace

const Target kMetadata = {"metadata", run_metadata, test_blocks};

}  // namespace ccs::test::fuzz
