// An entry is one script module of a game, with its metadata. A ScriptHost runs the entries that
// an EntrySource gives it: a ScriptTree, which compiles folders, or a shipped game's own list of
// objects. docs/modules.md is the guide.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"

namespace ccs {

struct Manifest {
  struct Field {
    std::string name;  // Those of a section have its name in front, as in "depends.required".
    std::string value;
    std::uint32_t line = 0;
  };
  struct Dependency {
    std::string id;
    std::string versions;  // As in ">=1.0.0". Empty for any.
    bool is_required = true;
    std::uint32_t line = 0;
  };

  std::string path;  // Of the file that has the metadata.
  std::string id;
  std::string name{};
  std::string version{};
  std::string entry{};  // The path of the main source.
  std::vector<std::string> files{};
  std::string class_name{};
  bool is_executor = false;
  bool is_enabled = true;
  bool is_blank = false;        // Its file has nothing in it, as while an editor is saving it.
  std::string replaced_path{};  // Of the entry in a data path that this one takes the place of.
  std::vector<Dependency> dependencies{};
  std::vector<std::string> topics{};
  std::vector<Field> fields{};  // All that was written, the above included.

  std::string block{};   // The metadata alone, from which read_manifest() gives this again.
  Diagnostics errors{};  // With any, the entry can be inspected, but is not loaded.

  // Empty if it was not written.
  std::string_view field(std::string_view wanted) const;
};

// Reads the metadata in the UTF-8 text of a script. Without any, `block` is empty and all else has
// its default. The paths in it are taken to start from the folder of `path`.
Manifest read_manifest(std::string path, std::string_view text, std::string default_id);

// A file that went into an entry, or that would have if it had existed.
struct SourceStamp {
  std::string path;
  std::uint64_t stamp = 0;
};

struct CompiledEntry {
  std::optional<Script> script{};  // None after an error.
  Diagnostics diagnostics{};
  std::vector<SourceStamp> sources{};
};

class EntrySource {
 public:
  virtual ~EntrySource() = default;

  // The entries that there are now, each id once. The order holds where dependencies leave a
  // choice. Problems that are no entry's are added to `problems`.
  virtual std::vector<Manifest> discover(Diagnostics& problems) = 0;

  // `dependencies` are all that the entry sees, in load order. `host_header` declares the engine's
  // bindings. An entry with a class must define kNewInstance.
  virtual CompiledEntry compile(const Manifest& entry,
                                std::span<const Manifest* const> dependencies,
                                const std::string& host_header) = 0;

  // A number that changes with the contents of a source.
  virtual std::uint64_t stamp(const std::string& /*path*/) { return 0; }

  // A function without parameters that gives a new object of the entry's class.
  static constexpr std::string_view kNewInstance = "__new_instance";
};

}  // namespace ccs
