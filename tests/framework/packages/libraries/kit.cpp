// A package that uses all of package.h. It is built both as a library and as a service.
#include <cstdlib>
#include <numeric>

#include "actor.h"
#include "ccscript/package.h"
#include "variables.h"

namespace {

enum class Mood { Calm, Cross };

struct Counter {
  struct Fields {
    int step;
  };

  int value = 0;
  ccs::Object held{};

  std::string serialise() const { return std::to_string(value); }
};

struct Gauge : Counter {
  Counter peak{9};
};

struct Channel final : ccs::Manager<Channel> {
  void dispose(Channel&) override { ++closings; }
  int closings = 0;
};

void bind_values(ccs::Package& package) {
  package.bind_enum<Mood>("Mood", {{"eCalm", Mood::Calm}, {"eCross", Mood::Cross}});
  package.bind("Scale(x, by = 2.0)", [](float x, float by) { return x * by; });
  package.bind("Shout(text, mood)", [](std::string_view text, Mood mood) {
    return std::string(text) + (mood == Mood::Cross ? "!" : ".");
  });
  package.bind("Sum",
               [](std::span<int> all) { return std::accumulate(all.begin(), all.end(), 0); });
  package.bind("Twice", [](const std::string& text) { return std::vector{text, text}; });
  package.bind("Fill(text, ...)",
               [](std::string_view text, const ccs::Varargs& rest) { return rest.format(text); });
  package.bind("Square", [](std::size_t n) { return n * n; });
  package.bind("Break", [] { throw std::runtime_error("it broke"); });
  const auto volume = package.bind_variable<int>("volume");
  package.bind("Louder", [volume] { volume.set(volume.get() + 1); });
  package.bind_variable<std::optional<std::string>>("title");
}

void bind_types(ccs::Package& package) {
  package.bind_type<Counter>("Counter")
      .field("step", &Counter::Fields::step)
      .static_method("Create", [](int value) { return Counter{value}; })
      .attribute("Value", &Counter::value)
      .method("Hold", [](Counter& self, ccs::Ref<Counter> other) { self.held = std::move(other); })
      .attribute("Held", [](const Counter& self) { return ccs::Ref<Counter>(self.held); })
      .method(
          "Step",
          [](const ccs::Ref<Counter>& self) { self->value += self.fields<Counter::Fields>().step; })
      .method("Destroy", [](const ccs::Ref<Counter>& self) { self.destroy(); })
      .method("Describe", [](const ccs::Ref<Counter>& self) {
        return self.type_name() + ' ' + self.serialise();
      });
  package.bind_type<Gauge, Counter>("Gauge")
      .static_method("Make", [] { return Gauge{{7}}; })
      .attribute("Peak", &Gauge::peak);

  const auto counter = [](const ccs::Object& entity) { return ccs::Ref<Counter>(entity); };
  package.set_restorer(
      "Counter", {[&](std::string_view bytes) {
                    return package.make<Counter>(Counter{std::stoi(std::string(bytes))});
                  },
                  [=](const ccs::Object& entity) { return std::vector{counter(entity)->held}; },
                  [=](const ccs::Object& entity, std::vector<ccs::Object> held) {
                    counter(entity)->held = held.at(0);
                  }});

  auto& channel = package.keep<Channel>();
  package.bind_type<Channel>("Channel")
      .static_method("Open", [&] { return package.manage(channel, channel); })
      .static_attribute("Closings", [&] { return channel.closings; });

  package.use_type<Actor>("Actor");
  package.bind("Rename", [](Actor& actor, const std::string& name) -> Actor& {
    actor.name = name;
    return actor;
  });
  package.bind("Hire", [](const std::string& name) { return Actor{name}; });

  struct Agency final : ccs::Manager<Actor> {
    Actor extra{"extra"};
    void dispose(Actor& actor) override { actor.name.clear(); }
  };
  package.bind("Borrow", [&package, &agency = package.keep<Agency>()] {
    return package.manage(agency.extra, agency);
  });
}

void add_hooks(ccs::Package& package) {
  const auto note = [&package](const std::string& text) {
    package.fire({"KitNote", {{"Text", text}}}, ccs::Delivery::Immediate);
  };
  package.declare_event({"KitNote", {{"Text", std::string()}}});
  package.declare_event({"KitPing", {{"Count", 1}, {"Weight", 0.5F}, {"IsLoud", false}}});
  package.listen("KitPing", [=](const ccs::Event& ping) {
    note("ping " + std::to_string(std::get<int>(ping.fields[0].value)) + ' ' +
         std::to_string(std::get<float>(ping.fields[1].value) + ping.time) +
         (std::get<bool>(ping.fields[2].value) ? " loud" : ""));
  });
  package.add_system("kit.late", 5, [=] { note("late"); });
  package.add_system("kit.early", -5, [=] { note("early"); });

  const auto create = [&](const ccs::GameObject&, std::span<const ccs::EventValue> arguments) {
    const int value = std::get<int>(arguments[0]);
    return value != 0 ? package.make<Counter>(Counter{value}) : nullptr;
  };
  package.add_factory(
      {"Meter", {0}, create, [=](const ccs::GameObject& gone) { note(gone.name + " is gone"); }});

  package.add_asset_loader(".Count", [&](std::string_view, std::string_view bytes) {
    if (bytes.empty()) throw std::runtime_error("it is empty");
    return package.make<Counter>(Counter{static_cast<int>(bytes.size())});
  });

  auto& waiting = package.keep<ccs::TaskId>();
  package.bind("Ask", [&](ccs::Caller& caller) {
    waiting = caller.suspend();
    return std::string();
  });
  package.add_system("kit.answers", 0, [&] {
    if (waiting != ccs::TaskId::None) package.resume(std::exchange(waiting, {}), "yes");
  });
}

}  // namespace

CCS_PACKAGE(package) {
  bind_values(package);
  bind_types(package);
  add_hooks(package);
  package.on_load([] { set_variable("KIT_STATE", "loaded"); });
  package.on_unload([] { set_variable("KIT_STATE", "unloaded"); });
}
