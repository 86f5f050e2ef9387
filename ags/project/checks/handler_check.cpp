#include "ags/project/checks/handler_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ags/project/limits.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"
#include "support/wording.h"

namespace ccs::project {
namespace {

std::string heading(std::string_view name, const std::vector<std::string>& parameters) {
  std::string list;
  for (const std::string& parameter : parameters) list += (list.empty() ? "" : ", ") + parameter;
  return fmt::format("function {}({})", name, list);
}

// Finds the handlers that are missing, of Game.agf's elements or of those of one room.
class MissingHandlers {
 public:
  MissingHandlers(const GameCode& code, const Module* room, Diagnostics& found)
      : code_(code),
        room_(room),
        listed_(room != nullptr ? room->unit->room.elements : code.game().elements),
        found_(found) {
    for (const Element& element : listed_) {
      const Module* script = script_of(code_, room_, element);
      for (const EventHandler& handler : element.handlers)
        linked_.emplace(script, handler.function);
    }
  }

  void check_listed() {
    const std::string& path = room_ != nullptr ? room_->unit->room.path : code_.game().path;
    for (const Element& element : listed_) {
      const Module* script = script_of(code_, room_, element);
      for (std::size_t i = 0; i < element.handlers.size(); ++i) {
        const EventHandler& handler = element.handlers[i];
        if (!is_missing(script, element, handler)) continue;
        add("", script, element, handler, {path, element.lines.empty() ? 0 : element.lines[i]});
        if (script == nullptr) {
          found_.back().notes.push_back({"choose another script for it in the Editor"});
          continue;
        }
        found_.back().notes.push_back(
            {fmt::format(
                 "define '{}' in this script, or clear the event in the Editor",
                 heading(handler.function, passed_to(element, handler.event, code_.ags_version()))),
             {script->source().path}});
        if (found_.size() <= kMaxHints) suggest(*script, handler.function);
      }
    }
  }

  void check_packed(std::span<const Element> packed) {
    for (const Element& element : packed) {
      const Module* script = script_of(code_, room_, element);
      for (const EventHandler& handler : element.handlers) {
        if (!is_missing(script, element, handler) || linked_.contains({script, handler.function})) {
          continue;
        }
        add("in the packed game, ", script, element, handler,
            {script != nullptr ? script->source().path : code_.game().path});
        found_.back().notes.push_back(
            {"keep a function of that name until the game is built in the Editor again"});
      }
    }
  }

 private:
  static bool is_missing(const Module* script, const Element& element,
                         const EventHandler& handler) {
    return can_raise(element, handler.event) &&
           (script == nullptr || (script->is_whole() && script->find(handler.function) == nullptr));
  }

  void add(std::string_view prefix, const Module* script, const Element& element,
           const EventHandler& handler, Place place) {
    const std::string cause =
        script != nullptr
            ? fmt::format("which {} does not define", script->source().name)
            : fmt::format("but the project has no {}",
                          element.script.empty() ? "GlobalScript.asc"
                                                 : element.script.substr(0, kMaxFileNameLength));
    const bool is_fatal = room_ != nullptr && code_.ags_version() < 362 &&
                          passed_to(element, handler.event, code_.ags_version()).empty();
    found_.push_back(
        diagnose(Problem::MissingHandler,
                 fmt::format("{}the {} event of {} is linked to '{}', {}, so the event {}", prefix,
                             handler.event, label_of(element).substr(0, kMaxFileNameLength),
                             handler.function, cause, is_fatal ? "stops the game" : "does nothing"),
                 std::move(place)));
  }

  void suggest(const Module& script, std::string_view name) {
    std::vector<Note>& notes = found_.back().notes;
    NearestName nearest(name);
    for (const Function& function : script.functions) {
      if (function.callers.empty() && !linked_.contains({&script, function.name})) {
        nearest.consider(function.name);
      }
    }
    if (const Function* near = script.find(nearest.best())) {
      notes.push_back({fmt::format("did you mean '{}'?", near->name), code_.place_of(*near)});
    }
    for (const Module& other : code_.modules()) {
      // Every room has its own room_Load.
      if (room_ != nullptr && other.is(UnitKind::Room)) continue;
      if (const Function* namesake = other.find(name)) {
        notes.push_back({"AGS does not look for it here", code_.place_of(*namesake)});
        return;
      }
    }
  }

  const GameCode& code_;
  const Module* room_;
  std::span<const Element> listed_;
  Diagnostics& found_;
  std::set<std::pair<const Module*, std::string_view>> linked_;
};

// What goes wrong with one parameter. Empty if nothing does: the engine checks no types, so one
// handler can serve a hotspot and an object as long as it leaves its parameter alone.
std::string type_fault(GameDeclarations& declarations, const SourceFile& script,
                       const WrittenParameter& parameter, std::string_view passed) {
  using Kind = Representation::Kind;
  const std::string_view given = passed.substr(0, passed.find(' '));
  const bool is_object = passed.find('*') != std::string_view::npos || given == "String";
  const Representation taken = declarations.representation(script, parameter.type);
  if (taken.kind == Kind::Unknown) return {};
  const bool takes_object = taken.kind == Kind::Pointer || !parameter.type.sizes.empty();
  const auto fault = [&](std::string_view effect) {
    return fmt::format("takes '{}' where AGS passes '{}{}', so {}", parameter.type.text(), given,
                       is_object && given != "String" ? "*" : "", effect);
  };
  if (takes_object && !is_object) return fault("the game stops with an error");
  if (takes_object) {
    const bool fits =
        !parameter.is_dereferenced || declarations.are_related(script, taken.name, given);
    return fits ? "" : fault("it works on the wrong kind of object");
  }
  const bool fits =
      is_object ? given == "String" && taken.kind == Kind::OldString : taken.is_integer();
  return fits || !parameter.is_used ? "" : fault("it reads a meaningless value");
}

std::string parameter_fault(const GameCode& code, GameDeclarations& declarations,
                            const Function& function, const std::vector<std::string>& passed) {
  // From AGS 3.6 on, a function may leave out the last parameters.
  if (function.parameters > passed.size() ||
      (function.parameters < passed.size() && code.ags_version() < 360)) {
    return fmt::format("has {}, but AGS passes {}, so the game stops with an error",
                       count_of(function.parameters, "parameter"), passed.size());
  }
  if (function.parameters == 0) return {};
  const Declaration* definition = declarations.definition_of(function);
  if (definition == nullptr) return {};
  for (std::size_t i = 0; i < std::min(passed.size(), definition->parameters->size()); ++i) {
    std::string fault =
        type_fault(declarations, *definition->file, (*definition->parameters)[i], passed[i]);
    if (!fault.empty()) return fault;
  }
  return {};
}

}  // namespace

Diagnostics check_missing_handlers(const GameCode& code) {
  Diagnostics found;
  MissingHandlers(code, nullptr, found).check_listed();
  for (const Module& module : code.modules()) {
    if (module.unit->room.has_handlers) MissingHandlers(code, &module, found).check_listed();
  }
  return found;
}

Diagnostics check_packed_handlers(const GameCode& code, const Module* room,
                                  std::span<const Element> packed) {
  Diagnostics found;
  MissingHandlers(code, room, found).check_packed(packed);
  return found;
}

Diagnostics check_handler_parameters(const GameCode& code, std::span<const EntryPoint> entry_points,
                                     GameDeclarations& declarations) {
  Diagnostics found;
  std::set<const Function*> reported;
  for (const auto& [function, predefined, element, handler] : entry_points) {
    if ((predefined == nullptr && handler == nullptr) || reported.contains(function)) continue;
    const std::vector<std::string> passed =
        handler != nullptr ? passed_to(*element, handler->event, code.ags_version())
                           : passed_to(*predefined, code.ags_version());
    const std::string fault = parameter_fault(code, declarations, *function, passed);
    if (fault.empty()) continue;
    reported.insert(function);
    const std::string role = handler != nullptr ? fmt::format(", which handles the {} event of {},",
                                                              handler->event, label_of(*element))
                                                : "";
    found.push_back(diagnose(Problem::WrongHandler,
                             fmt::format("'{}'{} {}", function->name, role, fault),
                             code.place_of(*function)));
    found.back().notes.push_back({fmt::format("write '{}'", heading(function->name, passed))});
  }
  return found;
}

}  // namespace ccs::project
