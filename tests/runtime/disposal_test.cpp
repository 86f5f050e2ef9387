// What the host can notice is freed when a call returns, and the rest may wait. Values that bound
// functions return are of the second kind, until the host takes a reference to one.
#include <gmock/gmock.h>

#include <deque>
#include <sstream>
#include <vector>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

struct Spot {
  int x;

  std::string serialise() const { return std::to_string(x); }
};

void bind_spots(Engine& engine) {
  engine.bind_type<Spot>("Spot")
      .attribute("X", &Spot::x)
      .method("Self", [](Spot& self) -> Spot& { return self; })
      .method("View", [](const Spot& self) -> const Spot& { return self; });
  engine.bind("At", [](int x) { return Spot{x}; });
}

struct Lease {
  explicit Lease(int& its_count) : count(its_count) { ++count; }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease() { --count; }

  int& count;
};

void bind_leases(Engine& engine, int& count) {
  engine.bind_type<Lease>("Lease");
  engine.bind("Rent", [&] { return engine.make<Lease>(count); });
}

std::size_t bytes_in_use(Engine& engine) { return EngineState::of(engine).env.heap.bytes_in_use(); }

TEST_P(Embedding, AValueIsFoundByItsAddress) {
  struct Unused final : Manager<Spot> {
    void dispose(Spot& /*spot*/) override { ADD_FAILURE(); }
  } unused;
  bind_spots(engine());
  engine().bind("Manage", [&](Spot& spot) { return engine().manage(spot, unused); });
  engine().bind("Stray", [stray = Spot{0}]() mutable -> Spot& { return stray; });
  EXPECT_EQ(run(R"(
    Spot* all[100];
    for (int i = 0; i < 100; i++) all[i] = At(i);
    int same;
    for (int i = 0; i < 100; i++) {
      Spot* spot = all[i];
      if (spot.X == i && spot.Self() == spot && spot.View() == spot && Manage(spot) == spot) same++;
    }
    Display("%d %d", same, At(1) == At(1));
    Stray();)"),
            "100 0\nunmanaged-entity");
}

TEST_P(Embedding, AValueThatTheHostRefersToGoesWhenNothingHoldsIt) {
  bind_spots(engine());
  Ref<Spot> held;
  WeakRef<Spot> seen;
  engine().bind("Hold", [&](Ref<Spot> spot) { held = std::move(spot); });
  engine().bind("See", [&](const Ref<Spot>& spot) { seen = spot; });
  EXPECT_EQ(run("Hold(At(7)); See(At(8)); for (int i = 0; i < 3; i++) At(i);"), "");
  EXPECT_FALSE(seen.lock());
  EXPECT_EQ(held->x, 7);
  seen = held;
  held = nullptr;
  EXPECT_FALSE(seen.lock());
}

TEST_P(Embedding, AValueThatACallbackDestroysOutlastsTheOuterFunction) {
  bind_spots(engine());
  ModuleId module{};
  engine().bind("Destroy", [](const Ref<Spot>& spot) { spot.destroy(); });
  engine().bind("Visit", [&](const Spot& spot) {
    engine().call(module, "inner").check();
    return spot.x;
  });
  module = link(R"(
    Spot* kept;
    void inner() { Destroy(kept); for (int i = 0; i < 50; i++) At(i); }
    void main() { kept = At(99); Display("%d", Visit(kept)); Display("%d", kept.X); })");
  EXPECT_EQ(call(module, "main"), "99\ndestroyed-object");
}

TEST_P(Embedding, AValueIsSavedAndRestored) {
  bind_spots(engine());
  set_restorer(engine(), "Spot", {[&](std::string_view text) -> Object {
                 return engine().make<Spot>(Spot{std::stoi(std::string(text))});
               }});
  const ModuleId module = link(R"(
    Spot* a; Spot* b;
    void fill() { a = At(5); b = a; }
    void spoil() { a = At(6); b = null; }
    void show() { Display("%d %d", a.X, a == b); })");
  call(module, "fill");
  std::stringstream saved;
  save(engine(), saved).check();
  call(module, "spoil");
  restore(engine(), saved).check();
  EXPECT_EQ(call(module, "show"), "5 1\n");
}

TEST(Disposal, ValuesTakeLittleMemoryHoweverManyAreMade) {
  TestHost host;
  bind_spots(host.engine());
  const auto step = *host.engine().find_function<int(int)>(
      host.link(
          "Spot* first; int step(int i) { if (i == 0) first = At(-1); return At(i).X + first.X; }"),
      "step");
  for (int i = 0; i < 20'000; ++i) ASSERT_EQ(*step(i), i - 1);
  EXPECT_LT(EngineState::of(host.engine()).context.count_entities(), 2000);
}

TEST(Disposal, ManyEntitiesComeAndGoInAnyOrder) {
  struct Keeper final : Manager<Spot> {
    void dispose(Spot& spot) override { spot.x = -1; }
  } keeper;
  std::deque<Spot> spots(1000);
  TestHost host;
  bind_spots(host.engine());
  const auto read = *host.engine().find_function<int(Spot&)>(
      host.link("int read(Spot* spot) { return spot.X; }"), "read");
  std::vector<Ref<Spot>> refs(spots.size());
  for (std::size_t step = 0; step < 5000; ++step) {
    const std::size_t i = step * step / 7 % spots.size();
    spots[i].x = static_cast<int>(i);
    refs[i] = refs[i] ? nullptr : host.engine().manage(spots[i], keeper);
  }
  for (std::size_t i = 0; i < spots.size(); ++i) {
    EXPECT_EQ(error_of(read(spots[i])), refs[i] ? "" : "unmanaged-entity");
  }
}

constexpr const char* kLongList = R"(
  managed struct Link { Link* next; Lease* lease; };
  Link* list;
  Dictionary* names;
  void build(bool with_lease) {
    names = Dictionary.Create();
    for (int i = 0; i < 100000; i++) {
      Link* link = new Link;
      if (i == 0 && with_lease) link.lease = Rent();
      link.next = list;
      list = link;
    }
  }
  void drop() { list = null; }
  void drop_and_rent() { list = null; Rent(); }
  void churn() { for (int i = 0; i < 3000; i++) { Link* link = new Link; link.next = new Link; } Rent(); })";

TEST(Disposal, ALargeStructureGoesInStepsIfTheHostCannotTell) {
  int leases = 0;
  TestHost host;
  bind_leases(host.engine(), leases);
  const Ref<Lease> held = host.engine().make<Lease>(leases);
  const ModuleId module = host.link(kLongList);
  for (const char* drop : {"drop", "drop_and_rent"}) {
    host.engine().call(module, "build", false).check();
    const std::size_t whole = bytes_in_use(host.engine());
    EXPECT_EQ(host.call(module, drop), "");
    EXPECT_EQ(leases, 1);
    EXPECT_GT(bytes_in_use(host.engine()), whole * 9 / 10);
    for (int i = 0; i < 100; ++i) host.call(module, "churn");
    EXPECT_LT(bytes_in_use(host.engine()), whole / 5);
  }
}

TEST(Disposal, AnEntityAtTheEndOfALargeStructureGoesWithTheCall) {
  int leases = 0;
  TestHost host;
  bind_leases(host.engine(), leases);
  const ModuleId module = host.link(kLongList);
  host.engine().call(module, "build", true).check();
  EXPECT_EQ(leases, 1);
  host.call(module, "drop");
  EXPECT_EQ(leases, 0);
}

TEST_P(Embedding, WhatWasStillHeldAtOneReturnGoesAtALaterOne) {
  int leases = 0;
  bind_leases(engine(), leases);
  const ModuleId module = link(R"(
    Lease* one;
    Lease* many[];
    void rent() { one = Rent(); many = new Lease[2]; many[1] = Rent(); }
    void chatter() { Display(String.Format("%d", 12)); }
    void end_one() { one = null; chatter(); }
    void end_many() { chatter(); many = null; })");
  for (const auto& [function, left] :
       {std::pair{"rent", 2}, {"chatter", 2}, {"end_one", 1}, {"chatter", 1}, {"end_many", 0}}) {
    call(module, function);
    EXPECT_EQ(leases, left) << function;
  }
}

TEST_P(Embedding, AWeakReferenceToWhatAWaitingTaskHasMadeEndsWithIt) {
  if (!is_ags4()) return;  // Only dialect 4 has Anything.
  int leases = 0;
  bind_leases(engine(), leases);
  Weak<Object> seen;
  engine().bind("Pause", [](Caller& caller) { caller.suspend(); });
  engine().bind("See", [&](const Object& object) { seen = object; });
  const ModuleId module = link(R"(
    managed struct Note { int n; };
    Lease* lease;
    void rent() { lease = Rent(); }
    void run() { Note* note = new Note; Pause(); See(note); })");
  call(module, "rent");
  const TaskId task = engine().start(module, "run")->task;
  engine().resume(task).check();
  EXPECT_FALSE(seen.lock());
  engine().unlink({module}).check();
}

}  // namespace
}  // namespace ccs::test
