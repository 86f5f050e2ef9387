// Script gets a copy of a value, and cannot change that copy by mistake.
#include <gmock/gmock.h>

#include <array>
#include <optional>
#include <vector>

#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

struct Vec {
  struct Fields {
    int marks[2];
  };
  int x = 0;
  int y = 0;

  int get_y() const { return y; }
  void set_y(int value) { y = value; }
  void clear() { x = y = 0; }
};

struct Body {
  Vec centre{3, 4};
  Vec* shared = nullptr;
};

struct Unit {
  Vec position{1, 2};
  Body body;
  std::optional<Vec> goal;
  std::vector<Vec> path{{5, 6}};
  std::string_view label = "scout";
};

// It only names a number of the host's.
struct Ticket {
  std::size_t index;
};

class Units {
 public:
  explicit Units(Engine& engine) : engine_(engine) {
    engine.bind_type<Vec>("Vec")
        .field("marks", &Vec::Fields::marks)
        .attribute("x", &Vec::x)
        .attribute("y", &Vec::get_y, &Vec::set_y)
        .attribute(
            "At", [](const Vec& self, int) { return self.x; },
            [](Vec* self, int, int value) { self->x = value; })
        .method("Clear", &Vec::clear);
    engine.bind_type<Body>("Body")
        .attribute("Centre", &Body::centre)
        .attribute("Shared", &Body::shared);
    engine.bind_type<Unit>("Unit")
        .attribute("Position", &Unit::position)
        .attribute("Hull", &Unit::body)
        .attribute("Goal", &Unit::goal)
        .attribute("Label", &Unit::label)
        .attribute("ByValue", [](const Unit& self) { return self.position; })
        .attribute("Steps",
                   [](const Unit& self, std::size_t i) -> const Vec& { return self.path.at(i); })
        .static_attribute("Origin", [] { return Vec(); })
        .method("Path", [](const Unit& self) -> const std::vector<Vec>& { return self.path; });
    engine.bind("Corners", [] { return std::vector<Vec>{{7, 8}}; });
    engine.bind("Numbers", [] { return std::vector{1}; });
    engine.bind("Maybe", [] { return std::optional(Vec{9, 0}); });
    unit = engine.make<Unit>();
    shared = engine.make<Vec>();
    unit->body.shared = shared.get();
    engine.bind_variable<Ref<Unit>>("unit").set(unit);
    engine.bind("Shared", [this] { return shared; });
  }

  // The id of the first error.
  std::string compiling(const std::string& statements, Dialect dialect) const {
    return error_of(
        compiler_for(engine_, dialect).compile({"a.asc", "void f() { " + statements + " }"}));
  }

  Ref<Unit> unit;
  Ref<Vec> shared;

 private:
  Engine& engine_;
};

TEST_P(Embedding, AMemberOfABoundClassIsReadAndWrittenWhole) {
  const Units units(engine());
  EXPECT_EQ(run(R"(
    Vec* v = unit.Position; v.x += 10;
    Display("%d %d %d %d", unit.Position.x, unit.Hull.Centre.y, unit.Steps[0].x, unit.Goal == null);
    unit.Position = v; unit.Goal = v; v.Clear();
    Display("%d %d %s", unit.Position.x, unit.Goal.y, unit.Label);)"),
            "1 4 5 1\n11 2 scout\n");
  EXPECT_EQ(units.unit->position.x, 11);
}

TEST_P(Embedding, ContainersOfValuesCross) {
  const Units units(engine());
  engine().bind_variable<Vec>("origin").set(Vec{2, 0});
  EXPECT_EQ(run(R"(
    Vec* path[] = unit.Path(); Vec* corners[] = Corners(); Vec* maybe = Maybe();
    Display("%d %d %d %d", path[0].y, corners[0].x, maybe.x, origin.x);)"),
            "6 7 9 2\n");
}

TEST_P(Embedding, AChangeToACopyDoesNotCompile) {
  const Units units(engine());
  std::vector<std::string> statements = {
      "unit.Position.x = 5;",     "unit.Position.x += 5;",    "unit.Position.x++;",
      "unit.Position.y = 5;",     "unit.Position.At[0] = 5;", "unit.Position.marks[1] = 5;",
      "unit.Position.Clear();",   "unit.ByValue.x = 5;",      "unit.Hull.Centre.x = 5;",
      "unit.Hull.Shared = null;", "unit.Steps[0].x = 5;",     "unit.Goal.x = 5;",
      "Unit.Origin.x = 5;"};
  if (is_ags4()) {
    statements.insert(
        statements.end(),
        {"Maybe().x = 5;", "Numbers()[0] = 5;", "Corners()[0].x = 5;", "unit.Path()[0].x = 5;",
         "int n = --unit.Position.x;", "unit.get_Position().x = 5;", "unit.Position.set_x(5);",
         "(unit == null ? Shared() : unit.Position).x = 5;"});
  }
  for (const std::string& statement : statements) {
    EXPECT_EQ(units.compiling(statement, GetParam().dialect), "changes-temporary") << statement;
  }
  EXPECT_EQ(units.compiling("unit.Label = \"x\";", GetParam().dialect), "not-assignable");
}

TEST_P(Embedding, AChangeToACopyDoesNotLinkIfTheHeaderLacksItsMarks) {
  const Units units(engine());
  const std::string header = "#define __temporary\n#define __mutating\n" + engine().script_header();
  const auto linking = [&](const std::string& statements) {
    return error_of(engine().link(
        compile_all({{"host.ash", header}, {"a.asc", "void f() { int i; " + statements + " }"}},
                    standard_compiler(GetParam().dialect))));
  };
  for (const char* statement :
       {"unit.Position.x = 5;", "unit.Position.y *= i;", "unit.Hull.Centre.x++;",
        "unit.Steps[i].At[i + 1] = 5;", "unit.Position.marks[i] = 5;"}) {
    EXPECT_EQ(linking(statement), "mismatched-import") << statement;
  }
  EXPECT_EQ(linking("Vec* v = unit.Position; v.x = unit.Position.y; v.marks[unit.Position.x] = 1;"
                    "unit.Position = v; unit.Hull.Shared.x = unit.Position.marks[0];"),
            "");
}

TEST_P(Embedding, ASharedObjectStaysAssignable) {
  const Units units(engine());
  EXPECT_EQ(run("unit.Hull.Shared.Clear(); unit.Hull.Shared.x = 5; unit.Hull.Shared.y++;"), "");
  EXPECT_EQ(units.shared->x, 5);
  EXPECT_EQ(units.shared->y, 1);
}

TEST_P(Embedding, AFixedEntityIsNeverCopied) {
  std::array<Vec, 1> fixed;
  const Vec stray;
  engine()
      .bind_type<Vec>("Vec")
      .attribute("x", &Vec::x)
      .static_attribute("Fixed", [&]() -> const Vec& { return fixed[0]; })
      .static_attribute("Stray", [&]() -> const Vec& { return stray; });
  engine().bind_array<Vec>("", fixed);
  EXPECT_EQ(run("Vec.Fixed.x = 5; Vec.Stray.x = 5;"), "unmanaged-entity");
  EXPECT_EQ(fixed[0].x, 5);
}

TEST_P(Embedding, ACopyThatHoldsAnIdStaysAssignable) {
  std::array<int, 2> numbers{};
  engine()
      .bind_type<Ticket>("Ticket")
      .static_attribute("Last", [] { return Ticket{1}; })
      .attribute(
          "Number", [&](Ticket ticket) { return numbers.at(ticket.index); },
          [&](const Ticket& ticket, int number) { numbers.at(ticket.index) = number; })
      .method("Double", [&](Ticket& ticket) { numbers.at(ticket.index) *= 2; });
  EXPECT_EQ(run("Ticket.Last.Number = 4; Ticket.Last.Double();"), "");
  EXPECT_EQ(numbers[1], 8);
}

}  // namespace
}  // namespace ccs::test
