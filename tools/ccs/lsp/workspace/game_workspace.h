// An AGS project. Its slots are the headers and scripts of a build's plan, and then its tests and
// whatever other scripts are open in its folder.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ags/project/checks/game_code.h"
#include "tools/ccs/lsp/workspace/dialog_map.h"
#include "tools/ccs/lsp/workspace/game_check.h"
#include "tools/ccs/lsp/workspace/kinds.h"

namespace ccs::lsp {

class GameWorkspace : public Workspace {
 public:
  GameWorkspace(const std::string& project, const Setup& setup)
      : Workspace(project), setup_(setup) {}

  // In game_places.cpp, as are the functions for renaming.
  std::optional<Cursor> cursor_at(const std::string& path, Position position) override;
  std::optional<Span> locate(const Span& span) override;
  std::optional<Span> locate_name(const Span& span, std::string_view name) override;
  std::vector<analysis::Handler> handlers_of(const std::string& path) override;

 private:
  struct Loaded {
    project::Game game;
    BuildOptions options{};
    project::BuildPlan plan{};
    std::vector<std::size_t> slots{};  // Of each unit.
    std::size_t planned_slots = 0;
    // Without objects. It knows which script has an element's handlers.
    std::optional<project::GameCode> code{};
  };

  std::vector<Slot> load() override;
  std::vector<std::string> files_on_disk() override;
  Result<SourceFile> decode(const std::string& path, std::string_view bytes) const override;
  WholeCheck make_whole_check() override;
  void extend_renaming(const analysis::Occurrence& target, std::string_view new_name,
                       analysis::Renaming& renaming) override;
  std::optional<Span> locate_place(const Place& place) override;

  std::unique_ptr<Loaded> read_project();
  void take_open_rooms(Loaded& loaded) const;
  void add_planned(Loaded& loaded, std::vector<Slot>& slots) const;
  std::set<std::string> test_files() const;
  void add_tests(std::set<std::string> paths, std::vector<Slot>& slots) const;
  void add_unlisted(std::vector<Slot>& slots) const;

  const project::Module* module_of(const std::string& path) const;
  const DialogMap* dialog_map(const std::string& name);
  std::optional<Span> locate_in_dialog(const Span& span);
  void add_linked_events(const project::Module& module, std::string_view name,
                         std::set<Span>& spans);
  void add_speech_settings(const analysis::Occurrence& target, std::set<Span>& spans);

  const Setup& setup_;
  std::vector<std::string> setting_files_;
  std::string encoding_;  // From the settings.
  std::shared_ptr<const Loaded> loaded_;
  std::uint64_t options_print_ = 0;
  std::map<std::string, DialogMap> dialog_maps_;  // By each dialog's path. Made when first needed.
  std::shared_ptr<GameCheck::Objects> objects_ = std::make_shared<GameCheck::Objects>();
};

}  // namespace ccs::lsp
