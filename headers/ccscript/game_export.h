// A game as it is shipped: a folder with the objects of its entries, exactly the packages that they
// need, and a manifest with the checksum of each file. The static library is ccscript::packages,
// which needs no compiler. docs/packages.md has the layout.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ccscript/entries.h"
#include "ccscript/package_search.h"

namespace ccs {

// An exported game, and the EntrySource from which a ScriptHost loads it.
struct GameExport final : EntrySource {
  struct Entry {
    std::string id;
    std::string path;      // Becomes Manifest::path. Nothing is read from it.
    std::string metadata;  // Manifest::block.
    Script script;
  };

  std::vector<Manifest> discover(Diagnostics& problems) override;
  CompiledEntry compile(const Manifest& entry, std::span<const Manifest* const> dependencies,
                        const std::string& host_header) override;

  std::vector<Entry> entries;
  std::vector<std::string> packages;  // For PackageOptions::load_at_start.
  PackageSearch search;               // Where to find `packages`.
  std::vector<std::string> settings;  // Whatever the program that plays it must know.
};

// Writes the game to a folder, with its packages and their dependencies but no companions. The same
// game gives the same bytes. An earlier export in the folder is replaced, and any other file that
// is in the way is an error.
Result<void> write_export(const GameExport& game, const std::string& folder);

// Reads an exported game. A failure names each file that has changed or is missing. `services` are
// the packages linked into this program. Checksums detect damage, but are not a signature: an
// export with packages is trusted native code.
Result<GameExport> read_export(const std::string& folder, const std::vector<Service>& services);

}  // namespace ccs
