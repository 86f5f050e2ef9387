// The scripts of one folder, outside any project. Nothing gives their order, so as for `ccs test`,
// a header is added as soon as it compiles, and a script sees them all unless its names clash.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ags/project/checks/callbacks.h"
#include "ags/stand_in/play/testing.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/lsp/workspace/kinds.h"
#include "tools/ccs/lsp/workspace/tests.h"
#include "tools/ccs/test/discovery.h"
#include "tools/cli/compiling/loader.h"

namespace ccs::lsp {
namespace {

std::vector<std::string> files_in(const std::string& folder,
                                  std::initializer_list<std::string_view> extensions) {
  std::vector<std::string> paths;
  if (folder.empty()) return paths;
  for (const std::string& name : list_folder(folder)) {
    if (std::ranges::count(extensions, extension_of(name)) > 0 && is_regular_file(folder + name))
      paths.push_back(folder + name);
  }
  std::ranges::sort(paths);
  return paths;
}

class LooseWorkspace : public Workspace {
 public:
  LooseWorkspace(const std::string& folder, bool is_root, const Setup& setup)
      : Workspace(""), folder_(folder), is_root_(is_root), setup_(setup) {}

  std::vector<analysis::Handler> handlers_of(const std::string& /*path*/) override {
    std::vector<analysis::Handler> handlers = {{"main", "int", "", "ccs run calls it."}};
    for (const project::Predefined& predefined : project::predefined_functions()) {
      if (!predefined.parameters.empty() && setup_.compiler.api_header.empty()) continue;
      handlers.push_back({std::string(predefined.name), "function",
                          std::string(predefined.parameters), "AGS calls it by this name."});
    }
    return handlers;
  }

 private:
  using Kind = CheckedFile::Kind;
  using After = std::optional<std::size_t>;

  std::vector<std::string> files_on_disk() override {
    std::vector<std::string> files = files_in(folder_, {".asc", ".ash", ".scm"});
    files.insert(files.end(), setup_.headers.begin(), setup_.headers.end());
    return files;
  }

  Result<SourceFile> decode(const std::string& path, std::string_view bytes) const override {
    return decode_source(path, bytes, setup_.compiler.encoding);
  }

  Result<SourceFile> read(const std::string& path) const override {
    const auto part = unpacked_.find(path);
    if (part != unpacked_.end() && !is_open(path)) return part->second;
    return Workspace::read(path);
  }

  void extend_renaming(const analysis::Occurrence& target, std::string_view new_name,
                       analysis::Renaming& /*renaming*/) override {
    if (analysis::kind_of(target) != analysis::NameKind::Function) return;
    for (const std::string_view name : {target.name, new_name}) {
      const auto is_it = [&](const auto& function) { return function.name == name; };
      if (name == "main" || std::ranges::any_of(project::predefined_functions(), is_it))
        throw analysis::Refusal(fmt::format("'{}' is called by this name from outside", name));
    }
  }

  // A .scm file counts unless it was only exported from the files beside it.
  void add_packed_modules(std::set<std::string>& paths) {
    const auto stem_of = [](std::string_view path) {
      return ascii::lower(with_extension(path, ""));
    };
    std::set<std::string> stems;
    for (const std::string& path : paths) stems.insert(stem_of(path));
    unpacked_.clear();
    for (const std::string& path : files_in(folder_, {".scm"})) {
      if (stems.contains(stem_of(path))) continue;
      const Result<std::string> bytes = read_file(path);
      const Result<ScriptModule> module =
          bytes ? read_script_module(path, *bytes, setup_.compiler.encoding) : bytes.diagnostics();
      if (!module) continue;
      for (const SourceFile* part : {&module->header, &module->script}) {
        paths.insert(part->path);
        unpacked_.emplace(part->path, *part);
      }
    }
  }

  std::vector<Slot> load() override {
    std::set<std::string> paths;
    for (const std::string& path : sources_in(folder_)) paths.insert(path);
    for (const auto& [path, text] : open_texts()) paths.insert(path);
    add_packed_modules(paths);

    tools::Loader loader(setup_.console, setup_.compiler);
    if (std::ranges::any_of(paths, tools::is_test_file)) {
      loader.adapt_api_header(
          [](SourceFile api) { return stand_in::open_api_header(std::move(api)); });
    }
    loader.offer_game_arrays({folder_ + "any"});
    loader.add_packages(setup_.packages.headers(setup_.console));
    loader.load({});
    // The same headers keep the files that were checked after them.
    if (!root || !setup_.compiler.api_header.empty()) root = loader.compiler();

    std::vector<Slot> slots;
    After last;
    Compiler compiler = *root;
    for (const std::string& path : setup_.headers) {
      paths.erase(path);
      slots.push_back(read_slot(path, Kind::Header, last));
      compiler.add_header(slots.back().file);
      last = slots.size() - 1;
    }
    const After first = last;
    const std::map<std::string, std::size_t> own = add_headers(paths, compiler, slots, last);
    add_scripts(paths, own, first, last, slots);
    for (Slot& slot : slots) slot.is_quiet = !is_root_;
    return slots;
  }

  // Gives their slots by their paths in lower case.
  std::map<std::string, std::size_t> add_headers(const std::set<std::string>& paths,
                                                 Compiler compiler, std::vector<Slot>& slots,
                                                 After& last) const {
    std::vector<Slot> waiting;
    for (const std::string& path : paths) {
      if (is_module_header(path)) waiting.push_back(read_slot(path, Kind::Header, last));
    }
    std::map<std::string, std::size_t> added;
    const auto add = [&](const Slot& header, bool joins) {
      added.emplace(ascii::lower(header.file.path), slots.size());
      slots.push_back(header);
      if (joins) slots.back().after = std::exchange(last, slots.size() - 1);
    };
    const auto takes = [&](const Slot& header) {
      Compiler extended = compiler;
      if (has_errors(extended.add_header(header.file))) return false;
      compiler = extended;
      add(header, true);
      return true;
    };
    const Compiler alone = compiler;
    // Each round adds one at least, and a chain of modules is never as long as this.
    constexpr int kMostRounds = 30;
    for (int round = 0; round < kMostRounds && std::erase_if(waiting, takes) > 0; ++round) {
    }
    // One that only clashes with the others is of another program.
    for (const Slot& header : waiting)
      add(header, has_errors(Compiler(alone).add_header(header.file)));
    return added;
  }

  void add_scripts(const std::set<std::string>& paths,
                   const std::map<std::string, std::size_t>& headers, After first, After last,
                   std::vector<Slot>& slots) const {
    std::set<std::size_t> chain;
    for (After at = last; at; at = slots[*at].after) chain.insert(*at);
    const project::BuildPlan no_rooms;
    const Slot test = add_test_api(
        slots, last, setup_.compiler.api_header.empty() ? nullptr : &no_rooms, Dialect::Ags4);
    for (const std::string& path : paths) {
      if (extension_of(path) == ".ash") continue;
      if (tools::is_test_file(path)) {
        add_test(path, test, slots);
        continue;
      }
      const auto own = headers.find(ascii::lower(with_extension(path, ".ash")));
      const After least = own != headers.end() ? own->second : first;
      const bool is_apart = least && !chain.contains(*least);
      slots.push_back(read_slot(path, Kind::Script, is_apart ? least : last));
      if (slots.back().after != least) slots.back().otherwise.emplace(least);
    }
  }

  std::string folder_;
  bool is_root_;
  const Setup& setup_;
  std::map<std::string, SourceFile> unpacked_;  // By paths that are not on the disk.
};

}  // namespace

std::unique_ptr<Workspace> open_loose_scripts(const std::string& folder, bool is_root,
                                              const Setup& setup) {
  return std::make_unique<LooseWorkspace>(folder, is_root, setup);
}

std::vector<std::string> sources_in(const std::string& folder) {
  return files_in(folder, {".asc", ".ash"});
}

}  // namespace ccs::lsp
