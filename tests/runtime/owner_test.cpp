// Bindings that belong to an owner, as those of a package do.
#include <gmock/gmock.h>

#include <stdexcept>

#include "runtime/binding/binding_owner.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

struct Gadget {};
struct Gizmo : Gadget {};
enum class Mood { Calm };
enum class Temper { Calm };

TEST(BindingOwners, CannotTakeAnEnumeratorOrATypeOfTheLibrary) {
  Engine engine;
  engine.bind_enum<Mood>("Mood", {{"eCalm", Mood::Calm}});
  BindingOwner owner(engine.context());
  const BindingOwner::Recording recording(engine.context(), &owner);
  EXPECT_THROW(engine.bind_enum<Temper>("Temper", {{"eCalm", Temper::Calm}}),
               std::invalid_argument);
  EXPECT_THROW(engine.bind_type<Gadget>("File"), std::invalid_argument);
  EXPECT_NO_THROW(engine.bind_type<Gadget>("Gadget"));
}

TEST(BindingOwners, AreUsedByTheHostsBindingsOnTheirTypes) {
  Engine engine;
  BindingOwner owner(engine.context());
  {
    const BindingOwner::Recording recording(engine.context(), &owner);
    engine.bind_type<Gadget>("Gadget");
    engine.bind("Own", [](Gadget&) {});
  }
  EXPECT_THAT(owner.list_users(), testing::IsEmpty());
  engine.bind("Use", [](Gadget&, Gadget&) {});
  EXPECT_THAT(owner.list_users(), testing::ElementsAre("the binding 'Use' uses the type Gadget"));
}

TEST(BindingOwners, LeaveNoBaseToTheNextTypeOfAName) {
  Engine engine;
  engine.bind_type<Gadget>("Gadget");
  for (const bool has_base : {true, false, true}) {
    BindingOwner owner(engine.context());
    const BindingOwner::Recording recording(engine.context(), &owner);
    if (has_base) {
      engine.bind_type<Gizmo, Gadget>("Gizmo");
    } else {
      engine.bind_type<Gizmo>("Gizmo");
    }
    engine.bind("Make", [] { return Gizmo(); });
    const ModuleId module =
        link_all(engine, compile_all({{"host.ash", engine.script_header()}, {"a.asc", R"(int f() {
      Anything* made = Make();
      return ((made as Gadget) != null) * 10 + ((made as Gizmo) != null); })"}}));
    EXPECT_EQ(*engine.call(module, "f"), has_base ? 11 : 1);
    engine.unlink({module}).check();
  }
}

}  // namespace
}  // namespace ccs::test
