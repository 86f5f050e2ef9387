#include "ags/plugin/commands.h"

#include <fmt/core.h>

#include <span>
#include <utility>

#include "ags/plugin/formats.h"
#include "ags/plugin/saving.h"
#include "runtime/engine/engine_access.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/symbol_name.h"

namespace ccs::plugin {
namespace {

constexpr raw::ScriptType kCommandResult{raw::ScriptType::Kind::Int};

void pass_restore_on(Bridge& bridge, std::int32_t slot) {
  bridge.commands.are_closed = true;
  bridge.ags.call_api<void>("RestoreGameSlot", slot);
}

void suspend_for(Bridge& bridge, StubRequest request) {
  request.awaited = kCommandResult;
  request.task = bridge.engine.context().suspend(kCommandResult);
  bridge.request = request;
}

void ask_to_restore(Bridge& bridge, std::int32_t slot) {
  if (bridge.commands.are_closed || bridge.commands.slot_to_restore) return;
  bridge.commands.slot_to_restore = slot;
  suspend_for(bridge, {});
}

// The files of this game would take the place of another one's.
void ask_to_run(Bridge& bridge, const std::string& package, std::span<const Word> arguments) {
  const std::string_view file = bridge.engine.context().text_at(arguments[0]);
  if (ascii::lower(file) != ascii::lower(package)) {
    throw_error(Problem::NotInVm,
                fmt::format("RunAGSGame cannot start '{}' from a game on ccscript's VM, as AGS's "
                            "engine would give it the data and scripts of '{}'",
                            file, package));
  }
  close_commands(bridge);
  constexpr Word kAtOnce = 0x8000000;  // That would unload the plugin under the stub.
  suspend_for(bridge, {bundle::Request::RunAgain,
                       {static_cast<std::intptr_t>(arguments[1] & ~kAtOnce),
                        static_cast<std::intptr_t>(arguments[2])}});
}

void report_refusal(AgsEngine ags, std::int32_t slot, const Diagnostics& reasons) {
  for (const Diagnostic& reason : reasons)
    ags.log(AgsLog::Alert, fmt::format("cannot restore slot {}: {}", slot, to_text(reason)));
  if (has(reasons, Problem::StateDropped) || has(reasons, Problem::StateNotConverted)) {
    ags.log(AgsLog::Alert,
            "ccs.ini can say 'rename = OLD -> NEW' for a name that has changed, and 'drop = NAME' "
            "where a note offers that");
  }
  display(ags, fmt::format("Unable to restore the saved game: {}.", reasons.front().message));
}

}  // namespace

bool bind_command(Bridge& bridge, const bundle::External& external, const bundle::Bundle& game) {
  using Arguments = std::span<const Word>;
  const auto bind = [&](raw::Signature signature, const auto& action) {
    raw::NativeFunction function = bridge.engine.context().make_function(
        std::move(signature), [action](Word, Arguments arguments) {
          action(arguments);
          return Word{0};
        });
    function.may_suspend = true;
    raw::bind_import(bridge.engine, external.name, std::move(function));
    return true;
  };
  const std::string_view name = SymbolName(external.name).bare;
  if (name == "RestoreGameSlot" && external.parameters.size() == 1) {
    return bind({kCommandResult, {kCommandResult}}, [&bridge](Arguments arguments) {
      ask_to_restore(bridge, static_cast<std::int32_t>(arguments[0]));
    });
  }
  if (name == "RunAGSGame" && external.parameters.size() == 3) {
    return bind(
        {kCommandResult, {{raw::ScriptType::Kind::Anything}, kCommandResult, kCommandResult}},
        [&bridge, package = game.package](Arguments arguments) {
          ask_to_run(bridge, package, arguments);
        });
  }
  return false;
}

void queue_restore(Bridge& bridge, Scripts& scripts) {
  Commands& commands = bridge.commands;
  if (!commands.slot_to_restore || is_in_call(bridge.engine)) return;
  const std::int32_t slot = *commands.slot_to_restore;
  if (!commands.slots_to_save.contains(slot))
    commands.refusal = as_result([&] { try_slot(bridge, scripts, slot); }).diagnostics();
  if (!commands.refusal.empty()) return;
  commands.slot_to_restore.reset();
  pass_restore_on(bridge, slot);
}

// Only a restore of its own makes AGS's engine drop commands. It then shows a second message, so
// one that must fail is asked for only if there is something to drop.
void close_commands(Bridge& bridge) {
  constexpr std::int32_t kNoSlot = -1;
  Commands& commands = bridge.commands;
  if (!commands.slot_to_restore || commands.are_closed) return;
  if (!commands.refusal.empty()) return pass_restore_on(bridge, kNoSlot);
  pass_restore_on(bridge, *std::exchange(commands.slot_to_restore, std::nullopt));
}

void note_save(Bridge& bridge, std::optional<std::int32_t> slot) {
  close_commands(bridge);
  if (bridge.commands.are_closed) return;
  bridge.commands.has_save = true;
  if (slot) bridge.commands.slots_to_save.insert(*slot);
}

void finish_commands(Bridge& bridge, Scripts& scripts) {
  if (bridge.commands.refusal.empty()) queue_restore(bridge, scripts);
  const Commands commands = std::exchange(bridge.commands, {});
  if (commands.slot_to_restore)
    report_refusal(bridge.ags, *commands.slot_to_restore, commands.refusal);
}

}  // namespace ccs::plugin
