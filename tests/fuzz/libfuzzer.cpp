// One libFuzzer program for all targets. libFuzzer ignores arguments that start with two dashes.
//
//   fuzzer                                       lists the targets
//   fuzzer --target=NAME --write-seeds=FOLDER
//   fuzzer --target=NAME [OPTION...] FOLDER...   fuzzes; with files in place of folders, runs those
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <span>

#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"

namespace ccs::test::fuzz {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): libFuzzer passes no context.
const Target* chosen = nullptr;

std::string_view option(std::span<char* const> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return argument.substr(prefix.size());
  }
  return {};
}

// Returns only if there is fuzzing to do.
void start(std::span<char* const> arguments) {
  for (const Target* target : kTargets) {
    if (target->name == option(arguments, "--target=")) chosen = target;
  }
  if (chosen == nullptr) {
    for (const Target* target : kTargets) fmt::print("{}\n", target->name);
    std::exit(arguments.size() == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  if (const std::string_view folder = option(arguments, "--write-seeds="); !folder.empty()) {
    for (int number = 0; const std::string& seed : chosen->seeds()) {
      write_text(fmt::format("{}/seed-{}", folder, ++number), seed);
    }
    std::exit(EXIT_SUCCESS);
  }
}

}  // namespace
}  // namespace ccs::test::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  ccs::test::fuzz::start({*argv, static_cast<std::size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ccs::test::fuzz::chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
