#include "tools/cli/running/host_setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/ascii.h"

namespace ccs::tools {
namespace {

struct Marker {
  std::int32_t x;
  std::int32_t y;

  std::string serialise() const { return fmt::format("{} {}", x, y); }
};

std::optional<EventValue> zero_of_type(std::string_view type) {
  if (type == "int") return 0;
  if (type == "float") return 0.0F;
  if (type == "bool") return false;
  if (type == "String") return std::string();
  return std::nullopt;
}

// "Name" or "Name(int a, String b)".
Event parse_event(std::string_view text) {
  const auto refusal = [&] {
    return bad_call(fmt::format(
        "--event: '{}' is not like 'Door(int Room, String Who)', with int, float, bool or String",
        text));
  };
  const std::size_t open = std::min(text.find('('), text.size());
  Event event{std::string(ascii::trim(text.substr(0, open)))};
  if (open == text.size()) return event;
  std::string_view list = ascii::trim(text.substr(open + 1));
  if (!list.ends_with(')')) throw refusal();
  list.remove_suffix(1);
  while (!ascii::trim(list).empty()) {
    const std::size_t comma = std::min(list.find(','), list.size());
    const std::string_view field = ascii::trim(list.substr(0, comma));
    list.remove_prefix(std::min(comma + 1, list.size()));
    const std::size_t space = field.find(' ');
    const std::optional<EventValue> zero = zero_of_type(field.substr(0, space));
    if (!zero || space == std::string_view::npos) throw refusal();
    event.fields.push_back({std::string(ascii::trim(field.substr(space))), *zero});
  }
  return event;
}

void add_markers(Engine& engine, GameObjects& objects) {
  engine.bind_type<Marker>("GameMarker").attribute("X", &Marker::x).attribute("Y", &Marker::y);
  set_restorer(engine, "GameMarker", {[&engine](std::string_view bytes) -> Object {
                 const std::size_t space = std::min(bytes.find(' '), bytes.size());
                 const auto x = ascii::parse_number(bytes.substr(0, space));
                 const auto y = ascii::parse_number(ascii::trim(bytes.substr(space)));
                 return x && y ? engine.make<Marker>(Marker{*x, *y}) : nullptr;
               }});
  const auto create = [&engine](const GameObject&, std::span<const EventValue> arguments) {
    return engine.make<Marker>(
        Marker{std::get<std::int32_t>(arguments[0]), std::get<std::int32_t>(arguments[1])});
  };
  objects.add_factory({.type = "Marker", .parameters = {0, 0}, .create = create}).check();
}

// An executor may have been renamed since its factory was added.
std::string current_id(const ScriptHost& host, const std::string& id,
                       const std::string& class_name) {
  if (host.find_entry(id)) return id;
  for (const EntryInfo& entry : host.entries()) {
    if (entry.manifest.is_executor && entry.manifest.class_name == class_name)
      return entry.manifest.id;
  }
  return id;
}

}  // namespace

ScriptHostOptions host_options(Console& console) {
  return {.report = [&console](const Diagnostic& diagnostic) { console.report(diagnostic); },
          .log =
              [&console](const LogRecord& record) {
                console.log(LogLevel::Info,
                            fmt::format("[{:.3f}] {}:{}: {}", record.time, record.place.file,
                                        record.place.line, record.text));
              }};
}

ScriptHostOptions options_without_entries(Console& console) {
  ScriptHostOptions options = host_options(console);
  options.validates_only = false;
  return options;
}

void declare_event_option(CLI::App& app, std::vector<std::string>& declarations) {
  app.add_option("--event", declarations, "Declare an event, as in 'Door(int Room, String Who)'")
      ->type_name("DECLARATION");
}

void furnish(Engine& engine, ScriptHost& host, const std::vector<std::string>& declarations) {
  add_markers(engine, host.objects());
  host.objects().add_factory({.type = "Empty"}).check();
  host.objects().add({.type = "Empty", .name = "World"});

  host.bus().declare({"Signal", {{"Text", ""}, {"Number", 0}, {"Value", 0.0F}}}).check();
  for (const std::string& declaration : declarations) {
    const Result<void> declared = host.bus().declare(parse_event(declaration));
    require_success(declared);
  }
}

void add_executor_factories(ScriptHost& host) {
  for (const EntryInfo& entry : host.entries()) {
    if (!entry.manifest.is_executor || !entry.module) continue;
    const auto create = [&host, id = entry.manifest.id, name = entry.manifest.class_name](
                            const GameObject& object, auto) {
      return host.instantiate(current_id(host, id, name), object.id)->object;
    };
    // A name that is taken stays with the first that had it.
    for (const std::string& type : {entry.manifest.id, entry.manifest.class_name}) {
      static_cast<void>(host.objects().add_factory({.type = type, .create = create}));
    }
  }
}

bool wants_frame(const ScriptHost& host, std::uint32_t done, std::optional<std::uint32_t> frames) {
  if (host.validates_only()) return false;
  if (frames) return done < *frames;
  // In a pause, an entry that is starting stands still.
  return done == 0 || (!host.is_paused() && std::ranges::count(host.entries(), EntryState::Starting,
                                                               &EntryInfo::state) != 0);
}

ExitStatus exit_status_of(const ScriptHost& host) {
  ExitStatus status = ExitStatus::Success;
  for (const EntryInfo& entry : host.entries()) {
    if (entry.errors.empty()) continue;
    if (entry.stage >= EntryStage::Start && entry.state == EntryState::Failed) {
      return ExitStatus::ScriptError;
    }
    status = ExitStatus::CompileError;
  }
  return status;
}

}  // namespace ccs::tools
