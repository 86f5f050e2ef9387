#include "ags/project/vm/externals.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ags/bundle/external.h"
#include "ags/project/checks/game_code.h"
#include "ags/project/checks/import_check.h"
#include "ags/project/engine_names.h"
#include "ags/project/plugin_headers.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"
#include "support/symbol_name.h"

namespace ccs::project {
namespace {

using bundle::External;
using bundle::ForeignType;
using TypeKind = ForeignType::Kind;

bool can_cross(const ForeignType& type) {
  return type.kind != TypeKind::Other &&
         (type.lineage.empty() || !bundle::is_library_type(type.lineage.front()));
}

// Empty if the plugin can serve it.
std::string obstacle_to_call(const External& call) {
  const std::string_view name = SymbolName(call.name).bare;
  if (name.starts_with("__Builtin_") || bundle::is_library_type(name.substr(0, name.find(':'))))
    return {};
  if (name.starts_with("WalkableArea::") && name.ends_with("et_FaceDirectionRatio") &&
      !call.object &&
      std::ranges::count(call.parameters, TypeKind::Object, &ForeignType::kind) == 0) {
    return "the API header makes 'WalkableArea.FaceDirectionRatio' static, but AGS's engine needs "
           "an area; reach it through one";
  }
  std::vector<ForeignType> types = call.parameters;
  types.push_back(call.value);
  if (call.object) types.push_back(*call.object);
  const auto stuck = std::ranges::find_if_not(types, can_cross);
  if (stuck == types.end()) return {};
  return fmt::format(
      "'{}' takes or gives a '{}', which cannot pass between our VM and AGS's engine",
      spelling_of(name), stuck->lineage.front());
}

std::string obstacle_to_access(const External& access) {
  if (access.object && !can_cross(*access.object)) {
    return "a field of one of AGS's own structs cannot be reached through 'this'; name the "
           "variable";
  }
  const std::string& owner = access.object ? access.object->lineage.front() : access.variable;
  const bool is_number = !access.value.is_handle() && access.value.kind < TypeKind::Text;
  if (access.role == External::Role::Write && !is_number) {
    return fmt::format("only numbers can be written to '{}', which lies in AGS's engine", owner);
  }
  if (can_cross(access.value)) return {};
  return fmt::format("a '{}' in '{}' lies in AGS's engine, so only its parts can be used",
                     access.value.lineage.front(), owner);
}

class ExternalFinder {
 public:
  ExternalFinder(const Game& game, const BuildOptions& options)
      : game_(game), owners_(match_plugins(game.plugins, options.plugin_headers)) {
    api_.add_header(options.api_header.text);
    for (const SourceFile& header : options.plugin_headers)
      plugins_.emplace_back().add_header(header.text);
  }

  void add_exports(const Script& script) {
    for (const std::string& name : script.exports) {
      std::string import = name;
      std::ranges::replace(import, '$', '^');
      exported_.emplace(SymbolName(name).bare);
      exported_.insert(std::move(import));
    }
  }

  void take_from(Script& script, const SourceFile& source, Diagnostics& warnings) {
    for (std::size_t i = 0; i < script.imports.size(); ++i) {
      std::string& import = script.imports[i];
      const std::string text = import;
      import.resize(std::min(import.size(), import.find(' ')));
      if (exported_.contains(import) || !found_.try_emplace(import, text).second) continue;
      if (std::string obstacle = obstacle_to(text); !obstacle.empty()) {
        errors_.push_back(
            diagnose(Problem::NotInVm, std::move(obstacle), place_of_use(script, source, i)));
      } else if (SymbolName(import).bare == "RunAGSGame") {
        warnings.push_back(as_warning(diagnose(
            Problem::NotInVm,
            "with ccscript's VM, RunAGSGame can only start this game again; another game ends it "
            "with an error",
            place_of_use(script, source, i))));
      }
    }
  }

  std::vector<bundle::BundledImport> finish() && {
    if (!errors_.empty()) throw Error(std::move(errors_));
    std::vector<bundle::BundledImport> imports;
    imports.reserve(found_.size());
    for (const auto& [name, text] : found_)
      imports.push_back({text, suppliers_of(SymbolName(name).bare)});
    return imports;
  }

 private:
  static std::string obstacle_to(const std::string& text) {
    if (text.find(' ') == std::string::npos) {
      return fmt::format(
          "no script defines the variable '{}', and our VM reaches only those of AGS's "
          "engine that the API header or a plugin's header declares",
          text);
    }
    const External external = bundle::parse_external(text);
    if (external.role == External::Role::Call) return obstacle_to_call(external);
    const bool is_access =
        external.role == External::Role::Read || external.role == External::Role::Write;
    return is_access ? obstacle_to_access(external) : "";
  }

  std::vector<std::string> suppliers_of(std::string_view name) const {
    std::vector<std::string> names;
    if (api_.has(name)) return names;
    for (std::size_t i = 0; i < plugins_.size(); ++i) {
      if (owners_[i] != nullptr && plugins_[i].has(name)) return {with_extension(*owners_[i], "")};
    }
    for (const std::string& plugin : game_.plugins) names.push_back(with_extension(plugin, ""));
    return names;
  }

  const Game& game_;
  EngineNames api_;
  std::vector<EngineNames> plugins_;
  std::vector<const std::string*> owners_;  // Of each of those.
  std::set<std::string> exported_;
  std::map<std::string, std::string> found_;
  Diagnostics errors_;
};

}  // namespace

std::vector<bundle::BundledImport> take_externals(const Game& game, const BuildPlan& plan,
                                                  std::span<Script> scripts,
                                                  const BuildOptions& options,
                                                  Diagnostics& warnings) {
  ExternalFinder finder(game, options);
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    if (plan.units[i].kind != UnitKind::Room) finder.add_exports(scripts[i]);
  }
  for (std::size_t i = 0; i < scripts.size(); ++i)
    finder.take_from(scripts[i], plan.units[i].script.file, warnings);
  return std::move(finder).finish();
}

}  // namespace ccs::project
