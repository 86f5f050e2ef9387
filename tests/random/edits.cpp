// A helper's result is what the translator can learn something from: a constant, an argument, a sum
// with a constant, a comparison or a byte. What comes after a wait uses the locals in the ways that
// such knowledge would let it simplify.
#include "tests/random/edits.h"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "tests/random/writer.h"

namespace ccs::test {
namespace {

constexpr std::string_view kEditedGlobals = R"(
import int Ask();
struct Vec { int x, y; char c; };
managed struct Item { int n; };
int g = 7, h = 300, table[8];
float gx = 1.5;
Item* item;
Vec gv;
)";

// Functions are written from these, in order. The last four wait.
constexpr std::array kEditedFunctions = {
    "int A(int a, int b) { $int_body }\n",
    "int B(int a, int b) { $int_body }\n",
    "int C(int a, int b) { $int_body }\n",
    "float F(float x, float y) { return $float_result; }\n",
    "Item* Pick(Item* p, Item* q) { return `p q p q null item`; }\n",
    "String Word(String s) { return `s s null \"word\"`; }\n",
    "void Set(this Vec*, int a, int b) { this.x = $result; this.`y c` = $result; }\n",
    "int Maybe(int a) { if (`a !a a<3`) Ask(); return a; }\n",
    "int Say(const string text, int @) {$+variable\n$waiting Display(text);\nreturn $use;\n}\n",
    "int Walk(this Vec*, int @) {$+variable\n$statement\n$wait\nreturn this.x + $use;\n}\n",
    "int main() {\nitem = new Item;\nint @ = g;$+variable\n$scene$scene$last_scene\n"
    "return $use + g;\n}\n",
};
constexpr std::size_t kEditedHelpers = 7;

Grammar rules_for_helpers() {
  return {
      {"result",
       {{3, 0, "`0 1 2 99 300`"},
        {4, 0, "`a b`"},
        {4, 0, "`a b` `+ -` `1 2 a b`"},
        {4, 0, "`a b` `< == != >=` `0 0 7 b`"},
        {2, 0, "`a b` `& * %` `1 3 255`"},
        {2, 0, "`g h table[a&7] gv.c`"}}},
      {"int_body",
       {{6, 0, "return $result;"},
        {2, 0, "if ($result) return $result; return $result;"},
        {1, 0, "if (`a b`) return `0 1 1`; return 0;"},
        {1, 0, "`g h table[b&7]` = $result; return $result;"}}},
      {"float_result", {{1, 0, "`x y 0.0 2.0 gx x+0.0 x*y x*(-0.0-1.0)*0.0`"}}},
  };
}

Grammar rules_for_waiting() {
  Grammar rules = {
      {"argument", {{5, 0, "$variable"}, {1, 0, "`0 1 5 g h`"}}},
      {"call", {{1, 0, "`A B C`($argument, $argument)"}}},
      {"use",
       {{3, 0, "$variable"},
        {2, 0, "(($variable + 1) + `1 2`)"},
        {2, 0, "($variable `+ - *` $variable)"},
        {3, 0, "($variable `== !=` `0 0 1`)"},
        {1, 0, "(!$variable)"},
        {1, 0, "($variable & 255)"},
        {1, 0, "table[$variable & 7]"},
        {1, 0, "$call"}}},
      {"real", {{1, 0, "`gx 0.0 3.0`"}}},
      {"pointer", {{1, 0, "`item item null`"}}},
      {"text", {{1, 0, "String.Format(\"%d\", g)"}}},
      {"vector", {{1, 0, "gv"}}},
      {"declaration",
       {{10, 0, "`int int int int int short char` @ = $call;$+variable"},
        {2, 0, "int @ = `g h g+h`;$+variable"},
        {1, 0, "int @ = $use;$+variable"},
        {1, 0, "float @ = F($real, $real);$+real"},
        {1, 0, "Item* @ = Pick($pointer, $pointer);$+pointer"},
        {1, 0, "String @ = Word($text);$+text"},
        {1, 0, "Vec @; @.Set($argument, $argument);$+vector"}}},
      {"show",
       {{8, 0, "Display(\"%d %d %d\", $use, $use, $use);"},
        {4, 0, "if ($variable) Display(\"yes\"); else Display(\"no\");"},
        {1, 0, "Display(\"%d %f\", $real `== != <` $real, $real);"},
        {1, 0, "Display(\"%d %d\", $pointer == null, $pointer == $pointer);"},
        {1, 0, "Display(\"%d\", String.IsNullOrEmpty($text));"},
        {1, 0, "Display(\"%d %d %d\", $vector.x, $vector.y, $vector.c);"},
        {1, 0,
         "switch ($variable) { case 0: g++; case 1: g++; break; case 2: g += 5; case 3: h++; }"}}},
      {"statement",
       {{6, 0, "$declaration"}, {2, 0, "$variable `= +=` $call;"}, {1, 0, "`g h` += $use;"}}},
      {"wait",
       {{4, 0, "Ask();"},
        {1, 0, "g += $call * Ask();"},
        {1, 0, "h = A(Ask(), $call);"},
        {1, 0, "Display(\"%d %d\", Maybe($argument), $call);"},
        {1, 0, "g = ($call + Maybe($argument)) + 1;"}}},
      {"waiting", {{1, 0, "$wait\n$show\n"}, {1, 0, "$statement\n$wait\n$show\n$show\n"}}},
      {"last_scene",
       {{1, 0, "$scene"},
        {1, 0, "Display(\"%d\", Say(\"line\", $call));\n$show\n"},
        {1, 0, "$statement\nDisplay(\"%d\", $vector.Walk($call));\n$show\n"}}},
      {"scene",
       {{4, 0, "$statement\n$statement\n$waiting"},
        {3, 0, "if ($call) {\n$waiting}\n$show\n"},
        {1, 0, "if ($call) {\n$statement\n} else {\n$waiting}\n"},
        {2, 0, "for (int @ = 0; @ < 3; @++) {\n$statement\n$show\n$waiting}\n"},
        {1, 0,
         "$statement\nfor (int @ = 0; @ < 8; @++) {\nif (@ == `1 5`) Ask();\n"
         "table[@] += $use;\n}\n"}}},
  };
  rules.merge(rules_for_helpers());
  return rules;
}

}  // namespace

EditedProgram edited_program(std::uint64_t seed) {
  constexpr int kVersions = 4;
  static const Grammar kRules = rules_for_waiting();
  Dice dice(seed);
  EditedProgram program{seed % 2 == 0 ? Dialect::Ags3 : Dialect::Ags4, {}};
  std::array<std::string, kEditedFunctions.size()> functions;
  for (int version = 0; version < kVersions; ++version) {
    // Another global moves the rest. A task that waits in a function which changes is dropped.
    std::string text = dice.one_in(3) ? "int spare[3];\n" : "";
    text += kEditedGlobals;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (version == 0 || dice.one_in(i < kEditedHelpers ? 2 : 50)) {
        functions[i] = Writer(kRules, dice, program.dialect, 1).write(kEditedFunctions[i], 0);
      }
      text += functions[i];
    }
    program.versions.push_back(std::move(text));
  }
  return program;
}

}  // namespace ccs::test
