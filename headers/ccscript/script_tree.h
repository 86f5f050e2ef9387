// Finds the entries in Scripts folders, and compiles them. The static library is
// ccscript::script_tree, which links the compiler too. docs/modules.md has the rules.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/entries.h"

namespace ccs {

// The folders that the environment variable CCS_SCRIPT_ROOTS lists.
std::vector<std::string> script_roots_from_environment();

struct ScriptTreeOptions {
  // Folders whose Scripts subfolder, if there is one, is searched one level deep.
  std::vector<std::string> data_paths{};
  // Folders searched after `data_paths`, at any depth: the folder itself if it is named Scripts,
  // otherwise its Scripts subfolder. An entry here overrides one with the same id in a data path.
  std::vector<std::string> roots = script_roots_from_environment();
  // If not empty, an entry whose field `host` names only other hosts is skipped.
  std::string host{};

  CompileOptions compile{};                // The tree sets `resolve_include`.
  std::optional<SourceFile> api_header{};  // In place of the standard headers.
  std::vector<SourceFile> headers{};       // For every entry, after the bindings.
  std::string encoding{};                  // As decode_source() takes it.
};

class ScriptTree final : public EntrySource {
 public:
  explicit ScriptTree(ScriptTreeOptions options = {});
  ~ScriptTree() override;

  std::vector<Manifest> discover(Diagnostics& problems) override;
  CompiledEntry compile(const Manifest& entry, std::span<const Manifest* const> dependencies,
                        const std::string& host_header) override;
  std::uint64_t stamp(const std::string& path) override;

  // For reloading on save: call it a few times a second, and ScriptHost::refresh() if it returns
  // true. That happens once files have changed and then stayed the same from one call to the next,
  // so that none is read half written. The first call only records their state.
  bool poll_changes();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ccs
