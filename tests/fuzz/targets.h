// A fuzz target is a plain function that takes any bytes, and throws or crashes if it finds a
// fault. libFuzzer calls it through libfuzzer.cpp, and replay_test.cpp calls it with its seeds and
// with each file in regressions/TARGET/.
//
// To add one, define it in a file whose name ends in _targets.cpp, and list it here.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"

namespace ccs::test::fuzz {

using Inputs = std::vector<std::string>;

struct Target {
  std::string_view name;
  // Says whether the input was accepted, which shows that the seeds reach past the first check.
  bool (*run)(std::string_view bytes);
  Inputs (*seeds)();
};

extern const Target kSource;
extern const Target kInclude;
extern const Target kConsole;
extern const Target kFormat;
extern const Target kFormatter;
extern const Target kModuleReference;
extern const Target kObject;
extern const Target kRunReference;
extern const Target kRunInterpreter;
extern const Target kRunJit;
extern const Target kRunTasks;
extern const Target kFile;
extern const Target kSave;
extern const Target kRoom;
extern const Target kGameData;
extern const Target kGamePackage;
extern const Target kGameFolder;
extern const Target kScriptModule;
extern const Target kDialog;
extern const Target kGame;
extern const Target kSettings;
extern const Target kMessages;
extern const Target kDebugger;
extern const Target kAnalysis;
extern const Target kGameChecks;
extern const Target kMetadata;
extern const Target kModuleState;
extern const Target kPackageManifest;
extern const Target kProjectManifest;
extern const Target kExportManifest;
extern const Target kBundle;
extern const Target kExternal;
extern const Target kProfile;
extern const Target kPluginPatch;
extern const Target kSavedGame;

inline constexpr std::array kTargets = {
    &kSource,
    &kFormat,
    &kObject,
    &kRunReference,
    &kRunInterpreter,
    &kRunJit,
    &kRoom,
    &kScriptModule,
    &kDialog,
    &kGame,
    &kInclude,
    &kConsole,
    &kMetadata,
    &kSave,
    &kPackageManifest,
    &kProjectManifest,
    &kExportManifest,
    &kModuleState,
    &kRunTasks,
    &kFile,
    &kGameData,
    &kGamePackage,
    &kGameFolder,
    &kSettings,
    &kDebugger,
    &kGameChecks,
    &kBundle,
    &kExternal,
    &kProfile,
    &kPluginPatch,
    &kMessages,
    &kAnalysis,
    &kFormatter,
    &kModuleReference,
#ifdef CCS_HAS_PLUGIN
    &kSavedGame,
#endif
};

// For targets.

// Throws unless what is promised holds.
void require(bool holds, std::string_view promise);
// Prints the diagnostics, as a host would, and requires a failure to have an error among them.
// Gives `succeeded`.
bool examine(bool succeeded, const Diagnostics& diagnostics);
template <typename T>
bool examine(const Result<T>& result) {
  return examine(static_cast<bool>(result), result.diagnostics());
}

// Form feeds divide the bytes. There is at least one part.
std::vector<std::string> parts_of(std::string_view bytes);

// Limits within which any script is done in a moment.
EngineOptions tight_limits(EngineKind kind = EngineKind::Interpreter);

// Chosen by the size, so that a fuzzer soon tries an input on each.
EngineKind any_engine(std::string_view bytes);

// The text of the script tests that are short enough to be good seeds.
Inputs test_sources();

}  // namespace ccs::test::fuzz
