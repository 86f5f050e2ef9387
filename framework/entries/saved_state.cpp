// Format 2 gives each waiting task its phase, as an entry can have several, and says who has had
// the first item of the queue. It leaves the schedule to the engine.
#include "framework/entries/saved_state.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

namespace ccs::framework {
namespace {

constexpr std::string_view kFirstFormat = "modules 1";
constexpr std::string_view kFormat = "modules 2";

void write_texts(ArchiveWriter& archive, const std::vector<std::string>& texts) {
  archive.number(texts.size());
  for (const std::string& text : texts) archive.text(text);
}

void write_entries(ArchiveWriter& archive, const Runner& runner) {
  const std::span<Entry* const> entries = runner.entries.in_order();
  archive.number(static_cast<std::size_t>(std::ranges::count_if(
      entries, [](const Entry* entry) { return entry->module.has_value(); })));
  for (const Entry* entry : entries) {
    if (!entry->module) continue;
    archive.text(entry->manifest.id).number(entry->is_enabled ? 1 : 0);
    archive.number(entry->stage == EntryStage::Run && !entry->owed.has(Phase::Start) ? 1 : 0)
        .number((entry->due | entry->owed).bits());
    archive.number(static_cast<std::uint64_t>(entry->phase.value_or(Phase::OnLoad)));
  }
  const std::vector<const Actor*> actors = runner.actors.all();
  archive.number(actors.size());
  for (const Actor* actor : actors) {
    archive.text(actor->entry->manifest.id).number(static_cast<std::uint32_t>(actor->game_object));
    archive.object(actor->context).object(actor->self);
    write_texts(archive, runner.bus.topics_of(actor->address));
    write_texts(archive, actor->entry->manifest.topics);
    if (actor->entry->has_lost_on_message) {
      archive.number(0);
      continue;
    }
    archive.number(actor->held.size());
    for (const Message& message : actor->held) write_message(archive, message);
  }
}

}  // namespace

HostState write_state(const Runner& runner, const HostState& own) {
  ArchiveWriter archive;
  archive.text(kFormat).text(own.bytes).number(own.objects.size());
  for (const Object& object : own.objects) archive.object(object);
  archive.number(runner.frame_index).number(runner.lifecycle.is_paused() ? 1 : 0);
  write_entries(archive, runner);
  archive.number(runner.lifecycle.waiters().size());
  for (const auto& [task, waiter] : runner.lifecycle.waiters()) {
    archive.number(static_cast<std::uint64_t>(task))
        .number(static_cast<std::uint64_t>(waiter.kind));
    archive.text(waiter.actor != nullptr ? waiter.actor->address : "");
    archive.number(static_cast<std::uint64_t>(waiter.phase));
  }
  runner.objects.write(archive);
  runner.events.write(archive);
  runner.bus.write_queue(archive);
  write_texts(archive, runner.bus.list_served());
  return {std::move(archive.bytes), std::move(archive.objects)};
}

// The members of a braced list are read in their order.
SavedState read_state(const HostState& state) {
  ArchiveReader in(state.bytes, state.objects);
  const std::string format = in.text();
  const bool is_first = format == kFirstFormat;
  if (!is_first && format != kFormat) ArchiveReader::refuse();
  const auto phase = [&] { return static_cast<Phase>(in.number(kPhaseNames.size() - 1)); };
  const auto texts = [&] { return in.list([&] { return in.text(); }); };
  const auto entry = [&] {
    return SavedEntry{in.text(), in.flag(), in.flag(),
                      Phases(static_cast<std::uint32_t>(in.number((1U << kPhaseNames.size()) - 1))),
                      phase()};
  };
  const auto actor = [&] {
    return SavedActor{
        in.text(), static_cast<GameObjectId>(in.word()),     in.object(), in.object(), texts(),
        texts(),   in.list([&] { return read_message(in); })};
  };
  const auto waiter = [&] {
    constexpr auto kLastKind = static_cast<std::uint64_t>(Waiter::Kind::HostCall);
    return SavedWaiter{TaskId{in.number()}, static_cast<Waiter::Kind>(in.number(kLastKind)),
                       in.text(), is_first ? Phase() : phase()};
  };
  SavedState read{{in.text(), in.list([&] { return in.object(); })},
                  in.word(),
                  in.flag(),
                  is_first ? in.text() : "",
                  in.list(entry),
                  in.list(actor),
                  in.list(waiter),
                  ObjectRegister::read(in),
                  ScriptEvents::read(in),
                  EventBus::read_queue(in),
                  is_first ? std::vector<std::string>() : texts()};
  if (!is_first) return read;
  for (SavedWaiter& saved : read.waiters) {
    const auto owner = std::ranges::find(read.entries, saved.address, &SavedEntry::id);
    if (owner != read.entries.end()) saved.phase = owner->phase;
  }
  return read;
}

}  // namespace ccs::framework
