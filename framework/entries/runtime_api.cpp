// Binds ScriptInfo, ScriptContext, Runtime and Log.
#include "framework/entries/entities.h"
#include "framework/entries/runner.h"
#include "runtime/engine/engine_access.h"
#include "support/ascii.h"
#include "support/os/paths.h"

namespace ccs::framework {
namespace {

// For static members.
struct Runtime {};

std::string_view phase_of(const Runner& runner, std::string_view address) {
  const std::shared_ptr<Actor> actor = runner.actors.find(address);
  return actor != nullptr ? runner.lifecycle.active_phase(*actor) : "";
}

TypeBinder<ScriptInfo> bind_info(Runner& runner) {
  TypeBinder<ScriptInfo> type = runner.engine.bind_type<ScriptInfo>("ScriptInfo");
  const auto add = [&](std::string_view name, auto get) {
    type.attribute(name, [&runner, get](const ScriptInfo& self) {
      return get(runner.entries.require(self.id));
    });
  };
  type.attribute("Id", &ScriptInfo::id, Access::ReadOnly);
  add("Name", [](const Entry& entry) { return entry.manifest.name; });
  add("Version", [](const Entry& entry) { return entry.manifest.version; });
  add("Root", [](const Entry& entry) { return join_paths(entry.manifest.path, ".."); });
  add("Manifest", [](const Entry& entry) { return entry.manifest.path; });
  add("Entry", [](const Entry& entry) { return entry.manifest.entry; });
  add("Generation", [](const Entry& entry) { return entry.generation; });
  add("Enabled", [](const Entry& entry) { return entry.is_enabled; });
  add("IsExecutor", [](const Entry& entry) { return entry.manifest.is_executor; });
  add("Host", [](const Entry& entry) {
    return std::string_view(entry.manifest.is_executor ? "executor" : "runtime");
  });
  add("Error", [](const Entry& entry) {
    const Diagnostics errors = entry.problems();
    return errors.empty() ? std::string() : errors.front().message;
  });
  for (const char* name : {"Target", "Class", "Description", "Author", "Category", "Tags"}) {
    type.attribute(name, [&runner, field = ascii::lower(name)](const ScriptInfo& self) {
      return runner.entries.require(self.id).manifest.field(field);
    });
  }
  type.attribute("State", [&runner](const ScriptInfo& self) {
    return to_string(runner.lifecycle.state_of(runner.entries.require(self.id)));
  });
  type.method("GetMetadata(field)", [&runner](const ScriptInfo& self, std::string_view field) {
    return runner.entries.require(self.id).manifest.field(ascii::lower(field));
  });
  return type;
}

std::vector<Ref<ScriptDependency>> dependencies_of(Runner& runner, std::string_view id,
                                                   bool are_required) {
  const Entry& entry = runner.entries.require(id);
  std::vector<Ref<ScriptDependency>> list;
  for (std::size_t i = 0; i < entry.edges.size(); ++i) {
    const Manifest::Dependency& dependency = entry.manifest.dependencies[i];
    if (dependency.is_required != are_required) continue;
    list.push_back(runner.engine.make<ScriptDependency>(ScriptDependency{
        dependency.id, dependency.versions, std::string(to_string(status_of(entry.edges[i])))}));
  }
  return list;
}

void bind_runtime(Runner& runner) {
  using Kind = Selection::Kind;
  const auto list = [&runner] {
    std::vector<std::string> ids;
    for (const Entry* entry : runner.entries.list_present()) ids.push_back(entry->manifest.id);
    return ids;
  };
  const auto info = [&runner](const std::string& id) {
    return runner.entries.find_present(id) != nullptr
               ? runner.engine.make<ScriptInfo>(ScriptInfo{id})
               : nullptr;
  };
  const auto list_info = [list, info] {
    std::vector<Ref<ScriptInfo>> infos;
    for (const std::string& id : list()) infos.push_back(info(id));
    return infos;
  };
  const auto enable = [&runner](std::string_view id, bool is_enabled) {
    return runner.succeeds(runner.enable(id, is_enabled));
  };
  runner.engine.bind_type<Runtime>("Runtime")
      .static_attribute("FrameIndex", [&runner] { return runner.frame_index; })
      .static_attribute("IsPaused", [&runner] { return runner.lifecycle.is_paused(); })
      .static_method("List", list)
      .static_method("ListInfo", list_info)
      .static_method("Info(id)", info)
      .static_method("Required(id)",
                     [&runner](std::string_view id) { return dependencies_of(runner, id, true); })
      .static_method("Optional(id)",
                     [&runner](std::string_view id) { return dependencies_of(runner, id, false); })
      .static_method("Enable(id, enabled = true)", enable)
      .static_method("Disable(id)", [enable](std::string_view id) { return enable(id, false); })
      .static_method("Reload(id)",
                     [&runner](std::string id) {
                       return runner.succeeds(runner.update({Kind::One, std::move(id)}));
                     })
      .static_method("ReloadAll", [&runner] { return runner.succeeds(runner.update({Kind::All})); })
      .static_method("Pause", [&runner] { return runner.succeeds(runner.set_paused(true)); })
      .static_method("Resume", [&runner] { return runner.succeeds(runner.set_paused(false)); })
      .static_method("Reset", [&runner] { return runner.succeeds(runner.reset()); });
}

}  // namespace

void bind_runtime_api(Runner& runner) {
  Engine& engine = runner.engine;
  TypeBinder<ScriptInfo> info = bind_info(runner);
  engine.bind_type<ScriptContext, ScriptInfo>("ScriptContext")
      .attribute("Address", &ScriptContext::address, Access::ReadOnly)
      .attribute("Phase",
                 [&runner](const ScriptContext& self) { return phase_of(runner, self.address); })
      .attribute("Object",
                 [&runner](const ScriptContext& self) {
                   const std::shared_ptr<Actor> actor = runner.actors.find(self.address);
                   return handle_of(runner, actor != nullptr ? actor->game_object : GameObjectId{});
                 })
      .attribute("FrameIndex", [&runner](const ScriptContext&) { return runner.frame_index; });
  // Scripts inherit Phase, but the objects in earlier exports import it from here.
  undeclare_attribute(engine, raw::kTypeKey<ScriptContext>, "Phase");
  info.attribute("Phase", [&runner](const Ref<ScriptInfo>& self) {
    const Ref<ScriptContext> context{Object(self)};
    return phase_of(runner, context ? context->address : self->id);
  });
  engine.bind_type<ScriptDependency>("ScriptDependency")
      .attribute("Id", &ScriptDependency::id, Access::ReadOnly)
      .attribute("Versions", &ScriptDependency::versions, Access::ReadOnly)
      .attribute("Status", &ScriptDependency::status, Access::ReadOnly);
  bind_runtime(runner);

  raw::NativeFunction log =
      detail::make_native(engine.context(), [&runner](std::string_view format, Varargs arguments) {
        runner.log(arguments.format(format));
      });
  log.is_default = true;
  engine.context().bind_function(nullptr, "Log(format, ...)", std::move(log));
}

}  // namespace ccs::framework
