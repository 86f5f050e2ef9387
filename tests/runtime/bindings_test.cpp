// Every form of binding, and every type that crosses.
#include <array>
#include <numeric>
#include <stdexcept>

#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

enum class Facing { North, South = -3 };

struct Named {
  std::string name = "nobody";
};

struct Actor : Named {
  const int id = 7;
  int health = 10;
  std::array<int, 3> slots{};

  int hurt(int damage) noexcept { return health -= damage; }
  bool is_alive() const { return health > 0; }
  int slot(std::size_t index) const { return slots.at(index); }
  void set_slot(std::size_t index, int item) { slots.at(index) = item; }
};

struct Horse {
  int speed = 30;
};

// Its Actor is not at its own address.
struct Centaur : Horse, Actor {};

int subtract(int a, int b) { return a - b; }

TEST_P(Embedding, BindsFunctionsAndLambdas) {
  engine().bind("Subtract(a, b = -1)", subtract);
  engine().bind("Next", [count = 0]() mutable { return ++count; });
  engine().bind("Scale(x, by = 1.5)", std::function([](float x, double by) { return x * by; }));
  EXPECT_EQ(
      run(R"(Next(); Display("%d %d %d %.1f", Subtract(5, 3), Subtract(5), Next(), Scale(3.0));)"),
      "2 6 2 4.5\n");
}

TEST_P(Embedding, ReplacesALibraryFunction) {
  engine().bind("Random", [](int most) { return most + 1; });
  EXPECT_EQ(run(R"(Display("%d", Random(6));)"), "7\n");
}

TEST_P(Embedding, NumbersAndEnumsCross) {
  engine().bind_enum<Facing>("Facing", {{"eNorth", Facing::North}, {"eSouth", Facing::South}});
  engine().bind("Turn(from = eNorth)",
                [](Facing from) { return from == Facing::North ? Facing::South : Facing::North; });
  engine().bind("Not", [](bool value) { return !value; });
  engine().bind("Char", [](char value) { return value; });
  engine().bind("Short", [](short value) { return value; });
  engine().bind("Wide", [](std::int64_t value) { return value / 2; });
  EXPECT_EQ(run(R"(
    Display("%d %d %d", Turn(), Turn(eSouth), Not(4));
    Display("%d %d %d", Char(200), Short(-5), Wide(-8));)"),
            "-3 0 0\n200 -5 -4\n");
}

TEST_P(Embedding, TextCrosses) {
  engine().bind("Join", [](const std::string& a, std::string_view b, const char* c) {
    return a + std::string(b) + c;
  });
  engine().bind("Tail", [](std::string_view text) { return text.substr(1); });
  engine().bind("Nothing", []() -> const char* { return nullptr; });
  engine().bind("Flip", [](const std::optional<std::string>& text) {
    return text ? std::nullopt : std::optional<std::string>("was null");
  });
  EXPECT_EQ(run(R"(
    String s = Join("é", Tail(Tail("xyz")), Flip(null));
    Display("%s %d %d %d", s, s.Length, Nothing() == null, Flip("") == null);
    Tail(Nothing());)"),
            "ézwas null 10 1 1\nnull-string");
}

TEST_P(Embedding, ArraysCross) {
  engine().bind(
      "Sum", [](const std::vector<short>& all) { return std::reduce(all.begin(), all.end(), 0); });
  engine().bind("Number", [](std::span<int> all) { std::iota(all.begin(), all.end(), 1); });
  engine().bind("Halves", [] { return std::vector{0.5F, 1.5F}; });
  engine().bind("Reverse", [](const std::vector<std::string>& all) {
    return std::vector<std::string>(all.rbegin(), all.rend());
  });
  engine().bind("None", [] { return std::optional<std::vector<int>>(); });
  EXPECT_EQ(run(R"(
    short small[] = new short[2]; small[0] = -7; small[1] = 2;
    int numbers[] = new int[3]; Number(numbers);
    String words[] = new String[2]; words[0] = "a"; words[1] = "b"; words = Reverse(words);
    float halves[] = Halves();
    Display("%d %d %d %s%s %.1f", Sum(small), Sum(null), numbers[2], words[0], words[1], halves[1]);
    numbers = None();
    Display("%d", numbers == null);)"),
            "-5 0 3 ba 1.5\n1\n");
}

TEST_P(Embedding, OnlyDialect4HasNestedArraysAndAnything) {
  engine().bind("Grid", [] { return std::vector<std::vector<int>>{{1}, {2, 3}}; });
  engine().bind("TypeOf", [](const Object& object) { return object.type_name(); });
  if (is_ags4()) {
    EXPECT_EQ(run(R"(int grid[][] = Grid(); Display("%d %s", grid[1][1], TypeOf(new Point));)"),
              "3 Point\n");
  } else {
    EXPECT_EQ(run(R"(int Grid = 1, TypeOf = 2; Display("%d", Grid + TypeOf);)"), "3\n");
  }
}

TEST_P(Embedding, BindsVariadics) {
  engine().bind("Say(format, ...)",
                [](std::string_view format, Varargs rest) { return rest.format(format); });
  engine().bind("Pick",
                [](std::size_t index, Varargs rest) { return rest.get<std::string>(index); });
  EXPECT_EQ(run(R"(
    Display(Say("%d %s %.1f", 1, Pick(1, "a", "b"), 2.5));
    Pick(1, "a");)"),
            "1 b 2.5\nhost-exception");
}

TEST_P(Embedding, BindsMembers) {
  int population = 3;
  std::array<int, 2> flags{};
  engine()
      .bind_type<Actor>("Actor")
      .static_method("Create", [] { return Actor(); })
      .method("Hurt(damage = 1)", &Actor::hurt)
      .method("Self", [](Actor& actor) -> Actor& { return actor; })
      .method("Is",
              [](const Ref<Actor>& actor, const Actor* other) { return actor.get() == other; })
      .attribute("Name", &Actor::name)
      .attribute("ID", &Actor::id)
      .attribute("Health", &Actor::health, Access::ReadOnly)
      .attribute("Alive", &Actor::is_alive)
      .attribute("Slots", &Actor::slot, &Actor::set_slot)
      .static_attribute(
          "Population", [&] { return population; }, [&](int n) { population = n; })
      .static_attribute(
          "Flags", [&](std::size_t i) { return flags.at(i); },
          [&](std::size_t i, int value) { flags.at(i) = value; });
  EXPECT_EQ(run(R"(
    Actor* a = Actor.Create();
    a.Name = a.Name.Append("!"); a.Slots[2] = 5; a.Hurt(); a.Hurt(2);
    Actor.Population = Actor.Population + 1; Actor.Flags[1] = 6;
    Display("%s %d %d %d %d %d", a.Name, a.ID, a.Health, a.Alive, a.Slots[2], Actor.Flags[1]);
    Display("%d %d %d", a.Self() == a, a.Is(a), a.Is(null));
    a.Slots[3] = 1;)"),
            "nobody! 7 7 1 5 6\n1 1 0\nhost-exception");
  EXPECT_EQ(population, 4);
  EXPECT_EQ(run("Actor* a; a.Hurt();"), "null-pointer");
  EXPECT_THROW(run("Actor* a; a.Health = 1;"), std::runtime_error);
}

TEST_P(Embedding, ADerivedEntityIsAlsoItsBase) {
  engine().bind_type<Actor>("Actor").method("Hurt", &Actor::hurt);
  engine().bind_type<Centaur, Actor>("Centaur").attribute("Speed", &Centaur::speed);
  engine().bind("Herd", [&] {
    return std::vector{engine().make<Centaur>(), engine().make<Centaur>()};
  });
  engine().bind("Same", [](Actor* actor) { return actor; });
  EXPECT_EQ(run(R"(
    Centaur* herd[] = Herd(); Centaur* c = herd[1]; Actor* a = Same(c);
    c.Hurt(1);
    Display("%d %d %d", a.Hurt(2), c.Speed, a == c);)"),
            "7 30 1\n");
  EXPECT_FALSE(Ref<Centaur>(Object(engine().make<Actor>())));
  EXPECT_EQ(Ref<Actor>(engine().make<Centaur>())->health, 10);
}

TEST_P(Embedding, BindsVariables) {
  engine().bind_type<Actor>("Actor").attribute("Name", &Actor::name);
  const auto score = engine().bind_variable<int>("score");
  const auto title = engine().bind_variable<std::string>("title");
  engine().bind_variable<Ref<Actor>>("player", Access::ReadOnly).set(engine().make<Actor>());
  score.set(2);
  title.set("Sir ");
  EXPECT_EQ(run("score *= 3; title = title.Append(player.Name);"), "");
  EXPECT_EQ(score.get(), 6);
  EXPECT_EQ(title.get(), "Sir nobody");
  EXPECT_THROW(run("player = null;"), std::runtime_error);
}

TEST_P(Embedding, ScriptsCanDeclareTheirOwnImports) {
  engine().bind("Subtract", subtract);
  engine().bind("Sum", [](const std::vector<int>& all) { return all.size(); });
  engine().bind_type<Actor>("Actor").method("Hurt", &Actor::hurt);
  const auto outcome = [&](std::string text) {
    const auto modules = engine().link({test::compile(std::move(text), GetParam().dialect)});
    return modules ? call(modules->front(), "f") : error_of(modules);
  };
  EXPECT_EQ(
      outcome(R"(import int Subtract(int, int); void f() { Display("%d", Subtract(3, 1)); })"),
      "2\n");
  EXPECT_EQ(outcome("import int Subtract(int); void f() { Subtract(3); }"), "mismatched-import");
  EXPECT_EQ(outcome("import int Sum(char all[]); void f() { Sum(new char[3]); }"), "wrong-type");
  EXPECT_EQ(outcome("managed struct Actor { int x; import int Hurt(int); };"
                    "void f() { Actor* a = new Actor; a.Hurt(1); }"),
            "wrong-type");
}

TEST_P(Embedding, RefusesAFaultyBinding) {
  for (const char* declaration : {"", "2x", "A B", "A(a)", "A(a, b, c)", "A(a, b = 1 + 1)"}) {
    EXPECT_THROW(engine().bind(declaration, subtract), std::invalid_argument) << declaration;
  }
  EXPECT_THROW(engine().make<Actor>(), std::invalid_argument);
  TypeBinder<Actor> actor = engine().bind_type<Actor>("Actor");
  EXPECT_THROW(engine().bind_type<Horse>("Actor"), std::invalid_argument);
  EXPECT_THROW(actor.attribute("Alive", &Actor::is_alive, &Actor::set_slot), std::invalid_argument);
  EXPECT_THROW(engine().bind_name("cEgo", engine().make<Actor>()), std::invalid_argument);
  EXPECT_THROW(actor.field("speed", &Horse::speed), std::invalid_argument);
}

}  // namespace
}  // namespace ccs::test
