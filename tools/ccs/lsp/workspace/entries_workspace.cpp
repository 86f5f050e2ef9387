// A folder of entries. Each entry is one slot, whose text includes its files as `ccs host` does.
// The metadata is read from the disk, so a change to it counts once it is saved.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "framework/entries/entry.h"
#include "framework/entries/load_order.h"
#include "framework/entries/metadata.h"
#include "framework/entries/tree/discovery.h"
#include "framework/entries/tree/entry_sources.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/lsp/workspace/kinds.h"
#include "tools/ccs/test/discovery.h"
#include "tools/cli/running/host_setup.h"

namespace ccs::lsp {
namespace {

using framework::EntrySources;
using framework::FoundEntry;

class EntriesWorkspace : public Workspace {
 public:
  EntriesWorkspace(const std::string& folder, const Setup& setup)
      : Workspace(""), folder_(folder), setup_(setup) {}

  std::vector<analysis::Handler> handlers_of(const std::string& /*path*/) override {
    std::vector<analysis::Handler> handlers;
    handlers.reserve(framework::kPhaseNames.size());
    for (const std::string_view phase : framework::kPhaseNames) {
      handlers.push_back(
          {std::string(phase), "void", "ScriptContext* ctx", "A phase of the entry."});
    }
    return handlers;
  }

 private:
  using Kind = CheckedFile::Kind;

  std::vector<std::string> files_on_disk() override {
    std::vector<std::string> files = framework::find_sources({folder_, true});
    files.push_back(join_paths(folder_, "ccs-project.json"));
    files.insert(files.end(), setup_.headers.begin(), setup_.headers.end());
    return files;
  }

  Result<SourceFile> decode(const std::string& path, std::string_view bytes) const override {
    return decode_source(path, bytes, setup_.compiler.encoding);
  }

  void extend_renaming(const analysis::Occurrence& target, std::string_view new_name,
                       analysis::Renaming& /*renaming*/) override {
    const analysis::NameKind kind = analysis::kind_of(target);
    for (const std::string_view name : {target.name, new_name}) {
      const bool is_phase =
          std::ranges::count(framework::kPhaseNames, name) > 0 || name == framework::kOnMessage;
      if (is_phase && (kind == analysis::NameKind::Function || kind == analysis::NameKind::Method))
        throw analysis::Refusal(fmt::format("the host calls '{}' by this name", name));
    }
    for (const FoundEntry& entry : entries_) {
      if (kind != analysis::NameKind::Struct || entry.manifest.class_name != target.name) continue;
      throw analysis::Refusal(fmt::format("the metadata of {} names '{}' as its class",
                                          file_name(entry.manifest.path), target.name));
    }
  }

  std::optional<std::size_t> slot_of(const std::string& path) override {
    if (const auto own = owners_.find(path); own != owners_.end()) return own->second;
    for (std::size_t i = 0; i < slots().size(); ++i) {
      if (checked(i).has_file(path)) return i;
    }
    return std::nullopt;
  }

  // A file that no entry lists has a slot of its own, in case none includes it either.
  WholeCheck make_whole_check() override {
    Diagnostics all = found_problems_;
    for (std::size_t i = 0; i < slots().size(); ++i) {
      const Slot& slot = slots()[i];
      if (slot.is_quiet && (!is_open(slot.file.name) || slot_of(slot.file.name) != i)) continue;
      append(all, slot.problems);
      append(all, slot.checked->diagnostics());
    }
    return [all] { return all; };
  }

  Result<SourceFile> include(const std::string& name, const std::string& includer) {
    if (const auto root_of_entry = sources_.find(includer); root_of_entry != sources_.end())
      including_ = &root_of_entry->second;
    if (including_ == nullptr) return diagnose(Problem::MissingSource, "only an entry can");
    Result<SourceFile> file = including_->include(name, includer);
    if (!file) return file;
    Result<SourceFile> now = read(file->path);
    if (!now) return now;
    file->text = std::move(now->text);
    framework::blank_metadata(file->text);
    return file;
  }

  // No package's code is loaded: its manifest has its header.
  std::vector<Slot> host_headers() {
    CompileOptions options = setup_.compiler.applied_to();
    options.resolve_include = [this](const std::string& name, const std::string& includer) {
      return include(name, includer);
    };
    root.emplace(std::move(options));
    std::vector<Slot> slots;
    const auto last = [&] {
      return slots.empty() ? std::nullopt : std::optional(slots.size() - 1);
    };
    if (const std::string& path = setup_.compiler.api_header; !path.empty()) {
      slots.push_back(read_slot(path, Kind::ApiHeader, last()));
    }
    Engine engine;
    ScriptHost host(engine, tools::host_options(setup_.console));
    tools::furnish(engine, host, setup_.events);
    slots.push_back({{"<host>", engine.script_header()}, Kind::ApiHeader, last()});
    const PackageOptions packages = setup_.packages.for_project(setup_.console, folder_, host);
    const auto resolved = resolve_packages(packages.search, packages.load_at_start);
    for (const PackageInfo& package : *resolved) {
      slots.push_back({{'<' + package.name + '>', package.script_header}, Kind::ApiHeader, last()});
    }
    for (const std::string& path : setup_.headers) {
      slots.push_back(read_slot(path, Kind::Header, last()));
    }
    return slots;
  }

  // The entries that it sees, in load order.
  static std::vector<std::size_t> dependencies_of(std::size_t entry,
                                                  const framework::LoadOrder& order) {
    std::set<std::size_t> seen;
    for (std::vector<std::size_t> pending{entry}; !pending.empty();) {
      const std::size_t next = pending.back();
      pending.pop_back();
      for (const framework::LoadOrder::Edge& edge : order.edges[next]) {
        if (edge.status == DependencyStatus::Ok && seen.insert(*edge.target).second)
          pending.push_back(*edge.target);
      }
    }
    std::vector<std::size_t> sorted = order.order;
    std::erase_if(sorted, [&](std::size_t other) { return !seen.contains(other); });
    return sorted;
  }

  void add_entry(const FoundEntry& entry, const std::vector<std::size_t>& dependencies,
                 std::size_t after, std::vector<Slot>& slots) {
    EntrySources sources(setup_.compiler.encoding);
    for (const std::size_t other : dependencies) {
      sources.add_headers(entries_[other].manifest, entries_[other].folder.parent);
    }
    const std::vector<SourceStamp> foreign = sources.stamps();
    sources.add_headers(entry.manifest, entry.folder.parent);
    sources.add_scripts(entry.manifest, entry.folder.parent);
    slots.push_back({sources.root(entry.manifest), Kind::Script, after, {}, sources.errors()});
    for (const auto& [path, stamp] : sources.stamps()) {
      if (stamp != 0 && std::ranges::count(foreign, path, &SourceStamp::path) == 0)
        owners_.emplace(path, slots.size() - 1);
    }
    sources_.insert_or_assign(slots.back().file.path, std::move(sources));
  }

  std::vector<Slot> load() override {
    std::vector<Slot> slots = host_headers();
    const std::size_t after = slots.size() - 1;
    found_problems_.clear();
    owners_.clear();
    sources_.clear();
    including_ = nullptr;
    ScriptTreeOptions options{.encoding = setup_.compiler.encoding};
    options.roots.insert(options.roots.begin(), folder_);
    entries_ = framework::find_entries(options, found_problems_);
    std::vector<const Manifest*> manifests;
    for (const FoundEntry& entry : entries_) {
      manifests.push_back(&entry.manifest);
      append(found_problems_, entry.manifest.errors);
    }
    const framework::LoadOrder order = framework::find_load_order(manifests);
    for (const std::size_t i : order.order) {
      add_entry(entries_[i], dependencies_of(i, order), after, slots);
    }
    for (const auto& [path, text] : open_texts()) {
      if (owners_.contains(path) || !is_regular_file(path)) continue;
      add_entry({{.path = path, .id = path, .entry = path}, {folder_, true}}, {}, after, slots);
      slots.back().is_quiet = true;
      std::erase_if(owners_, [&](const auto& own) { return own.second == slots.size() - 1; });
    }
    return slots;
  }

  std::string folder_;
  const Setup& setup_;
  std::vector<FoundEntry> entries_;
  Diagnostics found_problems_;
  std::map<std::string, std::size_t> owners_;    // The slot of each file that an entry lists.
  std::map<std::string, EntrySources> sources_;  // By the path of a slot.
  EntrySources* including_ = nullptr;
};

}  // namespace

std::unique_ptr<Workspace> open_entries(const std::string& folder, const Setup& setup) {
  return std::make_unique<EntriesWorkspace>(folder, setup);
}

std::optional<std::string> find_entries_folder(const std::string& path, std::string_view text) {
  const std::size_t scripts = path.rfind("/Scripts/");
  if (scripts == std::string::npos || tools::is_test_file(path)) return std::nullopt;
  const std::string folder = path.substr(0, std::max<std::size_t>(scripts, 1));
  Diagnostics ignored;
  // Loose scripts may lie in a folder of that name too.
  const bool has_entries = !read_manifest(path, text, "any").block.empty() ||
                           !framework::find_entries({.roots = {folder}}, ignored).empty();
  return has_entries ? std::optional(folder) : std::nullopt;
}

}  // namespace ccs::lsp
