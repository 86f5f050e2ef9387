#include "tools/ccs/lsp/workspace/game_workspace.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ags/project/checks/callbacks.h"
#include "ags/project/generated_code.h"
#include "ags/project/room_names.h"
#include "ags/project/xml_file.h"
#include "ags/stand_in/play/testing.h"
#include "ags/version.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/lsp/workspace/tests.h"
#include "tools/ccs/test/discovery.h"

namespace ccs::lsp {
namespace {

using Kind = CheckedFile::Kind;

// An editor's text is Unicode, whatever encoding it declares.
std::string as_unicode_bytes(const Text& text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.whole().starts_with(kMark) ? text.whole() : std::string(kMark) + text.whole();
}

}  // namespace

std::unique_ptr<Workspace> open_game(const std::string& project, const Setup& setup) {
  return std::make_unique<GameWorkspace>(project, setup);
}

Result<SourceFile> GameWorkspace::decode(const std::string& path, std::string_view bytes) const {
  const std::string extension = extension_of(path);
  if (extension == ".agf" || extension == ".xml") {
    // The declaration alone tells the encoding.
    const std::string head = std::string(bytes.substr(0, bytes.find('>') + 1)) + "<a/>";
    const auto xml = project::XmlFile::parse(path, head, "a", Problem::DamagedProject, encoding_);
    return decode_source(path, bytes, xml ? xml->code_page() : encoding_, Decoding::KeepBytes);
  }
  if (loaded_ == nullptr) return decode_source(path, bytes, encoding_);
  return decode_source(path, bytes, loaded_->game.code_page, decoding_of(loaded_->game));
}

std::unique_ptr<GameWorkspace::Loaded> GameWorkspace::read_project() {
  const std::string folder(folder_of(home()));
  setting_files_ = {home(), folder + "ccs.ini", folder + "agsdefns.sh"};
  tools::CompilerFlags flags = setup_.compiler;
  flags.add_settings(home());
  encoding_ = flags.encoding;
  const std::string bytes =
      is_open(home()) ? as_unicode_bytes(text_of(home())) : *read_file(home());
  auto loaded = std::make_unique<Loaded>();
  loaded->game = *project::read_game(home(), bytes, encoding_);
  const project::Game& game = loaded->game;

  const auto read_header = [&](const std::string& given) {
    const std::string path = join_paths("", given);
    setting_files_.push_back(path);
    if (is_open(path)) return *read(path);
    return *decode_source(path, *read_file(path), game.code_page, decoding_of(game));
  };
  BuildOptions& options = loaded->options;
  options.compile = flags.applied_to_project(game.options);
  if (flags.api_header.empty()) {
    // The scripts' own names are still worth having.
    options.compile.standard_headers = true;
    problems.push_back(
        diagnose(Problem::NoApiHeader,
                 fmt::format("scripts cannot be checked without the API header of AGS {}; put its "
                             "agsdefns.sh beside Game.agf, or name it in ccs.ini",
                             static_cast<int>(options.compile.dialect))));
  } else {
    options.api_header = read_header(flags.api_header);
  }
  for (const std::string& header :
       setup_.plugin_headers.empty() ? flags.settings.plugin_headers : setup_.plugin_headers) {
    options.plugin_headers.push_back(read_header(header));
  }
  fit_to_api_header(options.compile, options.api_header.text);
  if (options.compile.dialect == Dialect::Ags4 && game.options.dialect == Dialect::Ags3) {
    options.compile.enabled_warnings.emplace_back(id_of(Problem::ChangesInAgs4));
  }
  loaded->plan = project::plan_build(game, options);
  return loaded;
}

void GameWorkspace::take_open_rooms(Loaded& loaded) const {
  auto number = loaded.game.rooms.begin();
  for (project::Unit& unit : loaded.plan.units) {
    if (unit.kind != project::UnitKind::Room) continue;
    const std::int32_t room = *number++;
    const auto open = open_texts().find(unit.room.path);
    if (open == open_texts().end()) continue;
    Result<project::Room> data =
        project::read_room_xml(open->first, as_unicode_bytes(open->second));
    append(unit.script.problems, data.diagnostics());
    if (!data) continue;
    unit.room = *std::move(data);
    unit.room_header->text =
        project::room_header(room, names_in(unit.room), loaded.options.compile.dialect).text;
  }
}

void GameWorkspace::add_planned(Loaded& loaded, std::vector<Slot>& slots) const {
  const auto add = [&](const project::Input& input, Kind kind, std::size_t headers) {
    Slot& slot = slots.emplace_back(Slot{input.file, kind});
    if (headers > 0) slot.after = headers - 1;
    if (has_errors(input.problems)) slot.problems = input.problems;
    const auto open = open_texts().find(input.file.path);
    if (open != open_texts().end() && !input.file.is_foreign) slot.file.text = open->second.whole();
  };
  for (const project::Input& header : loaded.plan.headers) {
    add(header, slots.empty() ? Kind::ApiHeader : Kind::Header, slots.size());
  }
  for (const project::Unit& unit : loaded.plan.units) {
    if (unit.room_header) add({*unit.room_header}, Kind::Header, unit.header_count);
    add(unit.script, unit.kind == project::UnitKind::Room ? Kind::PrivateScript : Kind::Script,
        unit.room_header ? slots.size() : unit.header_count);
    loaded.slots.push_back(slots.size() - 1);
  }
  loaded.planned_slots = slots.size();
}

// Tests, and the modules beside them that help them.
std::set<std::string> GameWorkspace::test_files() const {
  const std::string folder(folder_of(home()));
  std::vector<std::string> tests = sources_in(folder);
  for (const auto& [path, text] : open_texts()) tests.push_back(path);
  std::erase_if(tests, [](const std::string& path) { return !tools::is_test_file(path); });
  std::set<std::string> folders;
  if (is_folder(folder + "tests")) {
    for (const std::string& path : tools::sort_operands({folder + "tests"}).tests)
      tests.push_back(path);
  }
  std::set<std::string> paths(tests.begin(), tests.end());
  for (const std::string& path : tests) {
    const std::string beside(folder_of(path));
    if (beside == folder || !folders.insert(beside).second) continue;
    for (const std::string& source : sources_in(beside)) paths.insert(source);
  }
  return paths;
}

// To a test nothing in the API is read-only, so the game's headers are checked again for it.
void GameWorkspace::add_tests(std::set<std::string> paths, std::vector<Slot>& slots) const {
  for (const Slot& slot : slots) paths.erase(slot.file.path);
  if (paths.empty()) return;
  for (std::size_t i = 0; i < loaded_->plan.headers.size(); ++i) {
    Slot header = slots[i];
    if (i == 0) header.file = stand_in::open_api_header(header.file);
    if (i > 0) header.after = slots.size() - 1;
    slots.push_back(std::move(header));
  }
  const std::size_t last_of_game = slots.size() - 1;
  std::map<std::string_view, std::vector<std::string>> by_folder;
  for (const std::string& path : paths) by_folder[folder_of(path)].push_back(path);
  for (const auto& [folder, files] : by_folder) {
    std::size_t last = last_of_game;
    for (const std::string& path : files) {
      if (!is_module_header(path)) continue;
      slots.push_back(read_slot(path, Kind::Header, std::exchange(last, slots.size())));
    }
    const Slot like = add_test_api(slots, last, &loaded_->plan, loaded_->options.compile.dialect);
    for (const std::string& path : files) {
      if (extension_of(path) == ".ash") continue;
      if (tools::is_test_file(path)) {
        add_test(path, like, slots);
      } else {
        slots.push_back(read_slot(path, Kind::Script, like.after));
      }
    }
  }
}

// What is open, but not in the project, sees all the game's headers and its own.
void GameWorkspace::add_unlisted(std::vector<Slot>& slots) const {
  const auto is_known = [&](const std::string& path) {
    return std::ranges::any_of(slots, [&](const Slot& slot) { return slot.file.path == path; });
  };
  for (const auto& [path, text] : open_texts()) {
    if ((extension_of(path) != ".asc" && extension_of(path) != ".ash") || is_known(path)) continue;
    const std::string header = with_extension(path, ".ash");
    std::size_t after = loaded_->plan.headers.size() - 1;
    if ((is_open(header) || is_regular_file(header)) && !is_known(header)) {
      slots.push_back(read_slot(header, Kind::Header, std::exchange(after, slots.size())));
      slots.back().is_quiet = true;
    }
    if (!is_known(path)) slots.push_back(read_slot(path, Kind::PrivateScript, after));
  }
}

std::vector<Workspace::Slot> GameWorkspace::load() {
  dialog_maps_.clear();
  std::unique_ptr<Loaded> loaded = read_project();
  take_open_rooms(*loaded);
  const std::vector<std::optional<Script>> none(loaded->plan.units.size());
  loaded->code.emplace(loaded->game, loaded->plan, none);
  std::vector<Slot> slots;
  add_planned(*loaded, slots);
  loaded_ = std::move(loaded);

  const CompileOptions& options = loaded_->options.compile;
  const std::uint64_t print =
      project::fingerprints({.headers = {}, .units = {project::Unit{}}, .files = {}}, options,
                            loaded_->game.code_page)
          .front();
  if (std::exchange(options_print_, print) != print || !root) root.emplace(options);
  add_tests(test_files(), slots);
  add_unlisted(slots);
  return slots;
}

std::vector<std::string> GameWorkspace::files_on_disk() {
  const std::set<std::string> tests = test_files();
  std::vector<std::string> files = setting_files_;
  files.insert(files.end(), tests.begin(), tests.end());
  if (loaded_ == nullptr) return files;
  files.insert(files.end(), loaded_->plan.files.begin(), loaded_->plan.files.end());
  return files;
}

WholeCheck GameWorkspace::make_whole_check() {
  const auto job = std::make_shared<GameCheck>(
      GameCheck{{loaded_, &loaded_->game}, loaded_->options, loaded_->plan, objects_});
  project::BuildPlan& plan = job->plan;
  for (std::size_t i = 0; i < plan.headers.size(); ++i) plan.headers[i].file = slots()[i].file;
  for (std::size_t i = 0; i < plan.units.size(); ++i) {
    const Slot& slot = slots()[loaded_->slots[i]];
    plan.units[i].script.file = slot.file;
    job->scripts.push_back(slot.problems.empty() ? slot.checked : nullptr);
  }
  for (std::size_t i = 0; i < slots().size(); ++i) {
    const Slot& slot = slots()[i];
    if (slot.is_quiet && !is_open(slot.file.path)) continue;
    if (i >= loaded_->planned_slots) append(job->of_files, slot.problems);
    append(job->of_files, slot.checked->diagnostics());
  }
  return [job] { return job->run(); };
}

const project::Module* GameWorkspace::module_of(const std::string& path) const {
  if (loaded_ == nullptr) return nullptr;
  for (const project::Module& module : loaded_->code->modules()) {
    if (module.source().path == path) return &module;
  }
  return nullptr;
}

std::vector<analysis::Handler> GameWorkspace::handlers_of(const std::string& path) {
  const project::Module* module = module_of(path);
  if (module == nullptr) return {};
  const project::GameCode& code = *loaded_->code;
  std::vector<analysis::Handler> handlers;
  const auto add = [&](std::string_view name, const std::vector<std::string>& parameters,
                       std::string purpose, bool is_linked = false) {
    std::string list;
    for (const std::string& parameter : parameters) list += (list.empty() ? "" : ", ") + parameter;
    handlers.push_back({std::string(name), "function", list, std::move(purpose), is_linked});
  };
  const project::Module* room = module->is(project::UnitKind::Room) ? module : nullptr;
  for (const project::Element& element :
       room != nullptr ? room->unit->room.elements : code.game().elements) {
    if (element.handlers.empty() || script_of(code, room, element) != module) continue;
    for (const auto& [event, function] : element.handlers) {
      add(function, passed_to(element, event, code.ags_version()),
          fmt::format("The {} event of {} is linked to it.", event, label_of(element)), true);
    }
  }
  for (const project::Predefined& predefined : project::predefined_functions()) {
    if (!predefined.is_called_in(*module) || predefined.since > code.ags_version()) continue;
    add(predefined.name, passed_to(predefined, code.ags_version()), "AGS calls it by this name.");
  }
  return handlers;
}

}  // namespace ccs::lsp
