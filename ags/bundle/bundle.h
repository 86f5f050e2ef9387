// The one file from which the plugin gets a game's scripts, and all that it must know of them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/script.h"

namespace ccs::bundle {

// Without an extension, or the "lib" that it has on Linux.
inline constexpr std::string_view kPluginName = "agsccscript";
// From the game's folder.
inline constexpr std::string_view kFolder = "ccscript/";
inline constexpr std::string_view kBundleFile = "ccscript/scripts.dat";
// The variable that names the file to which the plugin writes a profile.
inline constexpr const char* kProfileVariable = "CCS_PLUGIN_PROFILE";
// Whether that has samples, and whether the counts of lines. With neither, it is an exact profile.
inline constexpr const char* kSamplesVariable = "CCS_PLUGIN_SAMPLES";
inline constexpr const char* kCountsVariable = "CCS_PLUGIN_COUNTS";
// For the plugin with the debugger: the name to listen under, and whether to wait for an editor.
inline constexpr const char* kConnectionVariable = "CCS_PLUGIN_CONNECTION";
inline constexpr const char* kWaitVariable = "CCS_PLUGIN_WAITS";

// If these first bytes are the same, so is the rest.
inline constexpr std::size_t kHeaderSize = 40;

struct BundledScript {
  // A Module gets predefined calls through the slots. Other is the global script or the dialogs.
  enum class Kind { Module, Other, Room };

  Kind kind;
  std::string name;
  std::string object;  // In the format that has names and types, whatever the dialect.
};

struct BundledImport {
  std::string text;  // For parse_external().
  // The plugins that may be the one to supply it, without ".dll". None for AGS's engine.
  std::vector<std::string> plugins{};
};

struct Bundle {
  std::uint32_t object_version = kAgs4ObjectVersion;  // That of the scripts' dialect.
  bool reloads = false;                               // The plugin watches the file.
  std::string build;  // Differs if anything else does. Only decode() sets it.
  std::string guid;
  std::string save_extension;
  std::map<std::string, std::string> renames;

  // What must not have changed since the build: the hash of each file that it has written for AGS's
  // engine, and the size of the package that the game's data came from, or 0 if that may change.
  std::map<std::string, std::uint64_t> files;
  std::string package;
  std::uint64_t package_size = 0;

  std::vector<BundledImport> imports;
  std::vector<BundledScript> scripts;  // In the order of loading.
};

std::string encode(const Bundle& bundle);

// These throw an Error.
Bundle decode(std::string_view bytes);
Script open_script(const Bundle& bundle, const BundledScript& script);

}  // namespace ccs::bundle
