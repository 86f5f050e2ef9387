// An entry is a unit of a game's scripts, with metadata and a lifecycle. A ScriptHost runs the
// entries that an EntrySource gives it: a ScriptTree, which compiles folders, or a shipped game's
// own list of objects. docs/modules.md is the guide.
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
    std::string name;  // In a section, it starts with the section's name: "depends.required".
    std::string value;
    std::uint32_t line = 0;
  };
  struct Dependency {
    std::string id;
    std::string versions;  // As in ">=1.0.0". Empty for any.
    bool is_required = true;
    std::uint32_t line = 0;
  };

  std::string path;  // The file that has the metadata.
  std::string id;
  std::string name{};
  std::string version{};
  std::string entry{};  // The path of the main source.
  std::vector<std::string> files{};
  std::string class_name{};
  bool is_executor = false;
  bool is_enabled = true;
  bool is_blank = false;        // Its file has nothing in it, as while an editor is saving it.
  std::string replaced_path{};  // The path of the data path's entry that this one overrides.
  std::vector<Dependency> dependencies{};
  std::vector<std::string> topics{};
  std::vector<Field> fields{};  // Every field of the metadata, including those parsed above.

  std::string block{};   // The metadata alone, from which read_manifest() can rebuild this.
  Diagnostics errors{};  // If there are any, the entry can be inspected, but is not loaded.

  // Returns the value of a field, or empty text if the metadata lacks it.
  std::string_view field(std::string_view wanted) const;
};

// Reads the metadata in the UTF-8 text of a script. If there is none, `block` is empty and the
// other members have their defaults. Paths in the metadata are relative to the folder of `path`.
Manifest read_manifest(std::string path, std::string_view text, std::string default_id);

// A file that went into an entry, or that would have if it had existed.
struct SourceStamp {
  std::string path;
  std::uint64_t stamp = 0;
};

struct CompiledEntry {
  std::optional<Script> script{};  // Empty after an error.
  Diagnostics diagnostics{};
  std::vector<SourceStamp> sources{};
};

class EntrySource {
 public:
  virtual ~EntrySource() = default;

  // Returns the current entries, each id once. They load in this order unless dependencies require
  // another. Problems that belong to no entry are added to `problems`.
  virtual std::vector<Manifest> discover(Diagnostics& problems) = 0;

  // `dependencies` are all the entries that this one sees, in load order. `host_header` declares
  // the engine's bindings. An entry with a class must define kNewInstance.
  virtual CompiledEntry compile(const Manifest& entry,
                                std::span<const Manifest* const> dependencies,
                                const std::string& host_header) = 0;

  // Returns a number that changes whenever the contents of the source file do.
  virtual std::uint64_t stamp(const std::string& /*path*/) { return 0; }

  // The name of a script function without parameters that returns a new object of the entry's
  // class.
  static constexpr std::string_view kNewInstance = "__new_instance";
};

}  // namespace ccs
