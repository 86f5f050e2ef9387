// Every array has at least 8 elements and every pointer is set, unless a rule takes a risk. An
// `int` or a `float` is never a constant, since AGS 4 refuses constants that overflow.
#include "tests/random/grammar.h"

namespace ccs::test {
namespace {

constexpr unsigned kDepth4 = kDepth | kAgs4;

Grammar integer_rules() {
  return {
      {"literal",
       {{3, 0, "`0 1 2 3 4 5`"},
        {1, 0, "`7 8 10 31 32 33 100 255 256 1000 32767 32768 65536 2147483647`"},
        {1, 0, "(-`1 2 7 128 129 32768 2147483647 2147483648`)"}}},
      {"any_int", {{3, 0, "$int"}, {2, 0, "$literal"}}},
      {"int_variable", {{3, 0, "`g0 g1 g2`"}, {1, 0, "`g_char g_short`"}}},
      {"int_place",
       {{10, 0, "$int_variable"},
        {3, 0, "$object.`a a b s c`"},
        {3, 0, "$int_array[$index]"},
        {1, 0, "$object.cells[$index]"}}},
      {"int",
       {{30, 0, "$int_place"},
        {6, kLoop, "$counter"},
        {14, kDepth, "($int `+ + - *` $any_int)"},
        {3, kDepth, "($literal `+ - * &` $int)"},
        {4, kDepth, "($int `& | ^` $any_int)"},
        {2, kDepth, "($int `<< >>` $any_int)"},
        {4, kDepth, "($int `/ %` $divisor)"},
        {3, kDepth, "($condition)"},
        {1, kDepth, "(-$int_variable)"},
        {1, kDepth, "($int +\n$int)"},
        {2, kDepth, "FloatToInt($float)"},
        {1, kDepth, "FloatToInt($float, `eRoundNearest eRoundUp`)"},
        {1, kDepth, "$text_place.`Length AsInt`"},
        {1, kDepth, "$text_place.Chars[$any_int]"},
        {1, kDepth, "$text_place.IndexOf($any_text)"},
        {1, kDepth, "$ints_variable.Length"},
        {1, kDepth, "$object.Value"},
        {1, kDepth, "$pair.Item[$index]"},
        {2, kDepth, "Dot($vec, $vec)"},
        {1, kDepth, "Random(`3 1000`)"},
        {3, kDepth4, "(($condition) ? $any_int : $any_int)"},
        {1, kDepth4, "($int ?: $any_int)"},
        {1, kDepth4, "(~$int)"},
        {1, kDepth4, "($int_place`++ --`)"},
        {1, kDepth4, "(`++ --`$int_place)"}}},
      {"divisor",
       {{4, 0, "`1 2 3 4 7 10 16 100 641 65536 1000003 1073741824 2147483647`"},
        {1, 0, "(-`1 2 3 2147483648`)"},
        {2, 0, "($int | 1)"},
        {50, kRisk, "($int & 1)"}}},
      {"index",
       {{3, 0, "`0 0 1 2 3 7`"},
        {3, kDepth, "$int & 7"},
        {1, kDepth, "($int & 1) * 4 + ($int & 3)"},
        {6, kLoop, "$counter"},
        {2, kLoop, "$counter + `1 3`"},
        {50, kRisk | kDepth, "$int"},
        {50, kRisk, "$int_variable % 10"}}},
      {"condition",
       {{10, 0, "$int `< <= > >= == !=` $any_int"},
        {2, 0, "$literal `< <= > >= ==` $int"},
        {2, 0, "$int"},
        {1, 0, "($int `& %` `1 2 3`) == 0"},
        {3, 0, "$float `< <= > >= == !=` $any_float"},
        {1, 0, "$text_place `== !=` $any_text"},
        {2, 0, "$substring `== !=` $any_text"},
        {1, 0, "$text_place `== !=` $substring"},
        {1, 0, "$node_place `== !=` $node_place"},
        {1, 0, "$node_place `== !=` null"},
        {6, kDepth, "($condition) `&& ||` ($condition)"},
        {2, kDepth, "!($condition)"}}},
  };
}

Grammar float_rules() {
  return {
      {"float_literal",
       {{4, 0, "`0.0 1.0 0.5 2.0 0.1 3.75 16777216.0 2147483648.0 0.000001`"},
        {1, 0, "(-`1.0 0.5 2.5 2147483648.0`)"},
        {1, kAgs4, "`3e38 2e-38 1e20`"}}},
      {"any_float", {{3, 0, "$float"}, {2, 0, "$float_literal"}}},
      {"float_variable", {{3, 0, "`g_x g_y`"}}},
      {"float_place",
       {{5, 0, "$float_variable"}, {2, 0, "$object.x"}, {2, 0, "`g_floats g_reals`[$index]"}}},
      {"float",
       {{14, 0, "$float_place"},
        {8, kDepth, "($float `+ - *` $any_float)"},
        {2, kDepth, "($float_literal `+ - *` $float)"},
        {2, kDepth, "($float / `2.0 0.25 3.0 (-8.0) 0.1`)"},
        {1, kDepth, "($any_float / (Magnitude($float) + 1.0))"},
        {3, kDepth, "IntToFloat($int)"},
        {1, kDepth, "Maths.Sqrt(Magnitude($float))"},
        {1, kDepth, "(-$float_variable)"},
        {1, kDepth4, "(($condition) ? $any_float : $any_float)"},
        {50, kRisk | kDepth, "($any_float / IntToFloat($int & 1))"},
        {50, kRisk | kDepth, "Maths.Sqrt($float)"}}},
  };
}

Grammar object_rules() {
  return {
      {"text_variable", {{2, 0, "g_text"}}},
      {"text_place",
       {{4, 0, "$text_variable"}, {1, 0, "$pair.text"}, {1, kAgs4, "$node_owner.text"}}},
      {"any_text", {{2, 0, "$text"}, {1, 0, R"("`a ab 12 -7x Grüße 日本語`")"}, {1, 0, R"("")"}}},
      {"text",
       {{5, 0, "$text_place"},
        {2, kDepth, "Shortened($text_place.Append($any_text))"},
        {1, kDepth, "Shortened($text_place.AppendChar(`48 97 233 8364`))"},
        {1, kDepth, "$text_place.`UpperCase LowerCase Copy`()"},
        {1, kDepth, "$text_place.Substring(0, $int & 7)"},
        {1, kDepth, R"(Shortened(String.Format("%d%s", $int, $text)))"},
        {50, kRisk | kDepth, "$text_place.Substring($int, 1)"}}},
      {"substring",
       {{2, 0, "$text_place.Substring(0, `0 1 1 2 9`)"},
        {2, 0, "g_text.Substring(g_text.Length / `1 2 3`, $int_variable & 3)"},
        {30, kRisk, "$text_place.Substring(`1 3 -1`, `1 2 -1`)"}}},

      {"vec", {{2, 0, "NewVec($int_variable, $any_int)"}, {1, 0, "new Vec"}}},
      {"step_variable", {{3, 0, "g_step"}}},
      {"step", {{3, 0, "`Twice Announce stepper stepper`"}, {1, 0, "$node_variable.Bump"}}},

      {"node_variable", {{2, 0, "g_node"}}},
      {"node_place",
       {{6, 0, "$node_variable"},
        {2, kDepth, "`g_nodes g_list`[$index]"},
        {1, kDepth, "$pair.node"},
        {2, kDepth4, "$node_owner.next"}}},
      {"node_owner", {{3, 0, "$node_place"}}},
      {"node",
       {{3, 0, "$node_owner"},
        {2, 0, "NewNode($any_int)"},
        {1, kDepth4, "(($condition) ? $node : $node)"},
        {1, kDepth4, "(($node as Anything) as Node)"}}},

      {"pair", {{1, 0, "g_pair"}, {1, 0, "g_pairs[$index]"}, {1, kAgs4, "g_more_pairs[$index]"}}},
      {"object", {{3, 0, "$pair"}, {3, 0, "$node_owner"}, {1, kAgs4, "$node_owner.inner"}}},

      {"ints_variable", {{2, 0, "g_dynamic"}}},
      {"ints",
       {{1, 0, "$ints_variable"},
        {1, 0, "new int[8 + ($int & 3)]"},
        {9, kRisk, "new int[($int & 7) - 3]"}}},
      {"int_array", {{4, 0, "`g_ints g_ints g_chars g_shorts g_bytes`"}, {3, 0, "$ints_variable"}}},
  };
}

// Only a `statement` declares anything, as the body of an `if` or a `case` may not.
Grammar statement_rules() {
  return {
      {"declaration",
       {{8, 0, "`int int int int short char` @ = $any_int;$+int_variable"},
        {1, 0, "`int short char` @;$+int_variable"},
        {3, 0, "float @ = $any_float;$+float_variable"},
        {1, 0, "String @ = $any_text;$+text_variable"},
        {2, 0, "Node* @ = $node;$+node_variable"},
        {1, 0, "String @ = $substring;$+text_variable"},
        {1, 0, "Step @ = $step;$+step_variable"},
        {1, 0, "Vec* @ = $vec;\n@.`x y` `= +=` $any_int;$+vec"},
        {1, 0, "int @[] = $ints;$+ints_variable"},
        {2, 0, "`int int short char` @[`8 8 9 300`];$+int_array"},
        {2, 0, "Pair @;\n@.node = $node;\n@.text = $any_text;$+pair"}}},
      {"assignment",
       {{10, 0, "$int_place = $any_int;"},
        {6, 0, "$int_place `+= += -= *= &= |= ^=` $any_int;"},
        {1, 0, "$int_place /= $divisor;"},
        {3, 0, "$int_place`++ --`;"},
        {5, 0, "$float_place `= = += -= *=` $any_float;"},
        {2, 0, "$text_place = $any_text;"},
        {3, 0, "$node_place = $node;"},
        {1, 0, "$ints_variable = $ints;"},
        {1, 0, "$step_variable = $step;"},
        {1, 0, "$object.Value `= +=` $any_int;"},
        {1, 0, "$pair.Item[$index] = $any_int;"}}},
      {"statement",
       {{14, 0, "$declaration"},
        {24, 0, "$assignment"},
        {8, 0, "g_sum = g_sum * 31 + $int;"},
        {3, 0, R"(Display("%d %d", $int, $int);)"},
        {2, 0, R"(Display("%a %s", $float, $text);)"},
        {2, 0, R"(Display("`collect collect call_back`");)", 20},
        {1, 0, "Waste(150000);", 50},  // Enough for the heap to free what it thinks unused.
        {3, 0, "if ($condition) $int_variable `= += -=` $any_int;"},
        {2, 0, "if ($condition) $assignment\nelse $assignment"},
        {1, 0, "if ($condition) $return"},
        {4, kLoop, "if ($condition) `break continue`;"},
        {5, kNesting, "if ($condition) {\n$block}"},
        {3, kNesting, "if ($condition) {\n$block} else {\n$block}"},
        {3, kNesting, "$choice"},
        {8, kNesting, "$loop"},
        {40, kRisk, "$node_place = null;"},
        {60, kRisk, "$text_place = null;"},
        {20, kRisk, "$ints_variable = null;"},
        {10, kRisk, "$step_variable = null;"},
        {30, kRisk, "Waste(`-1 9000000 9000000 2000000000`);", 1000},
        {10, kRisk, R"(AbortGame("at %d", $int);)"}}},
      {"loop",
       {{4, 0, "for (int @ = 0; @ < `1 3 4`; @++) {$+counter\n$block}"},
        {2, 0, "for (int @ = 0; @ < 4; @++) {$+counter\ng_sum += $step_variable(@);\n$block}", 20},
        // Objects that pass from round to round, and may never have to be made.
        {2, 0,
         "Vec* @ = $vec;\nfor (int @_i = 0; @_i < 3; @_i++) {\n"
         "if ($condition) @ = @.Plus($vec);\nelse @.`x y` += @_i;\n}\ng_sum += @.x - @.y;$+vec"},
        {2, 0,
         "Vec* @ = $vec;\nfor (int @_i = 0; @_i < 3; @_i++) @ = @.Plus($vec);\n"
         "if ($condition) @ = $vec;\ng_sum += @.x - @.y;"},
        {1, 0, "for (int @ = $int & 3; @ >= 0; @--) {$+counter\n$block}"},
        {2, 0, "int @ = 0;\nwhile (@ < 4 && ($condition)) {$+counter\n@++;\n$block}"},
        {1, 0, "int @ = 0;\nwhile (true) {$+counter\n@++;\nif (@ > 3) break;\n$block}"},
        {2, 0, "int @ = 0;\ndo {$+counter\n@++;\nif (@ > 4) break;\n$block} while ($condition);"}}},
      {"case", {{4, 0, "$assignment break;"}, {1, 0, "$assignment"}, {1, 0, "{\n$block} break;"}}},
      {"choice",
       {{3, 0,
         "switch ($int % 7) {\ncase `0 -1`: $case\ncase 1: $case\ncase `2 -3`: case 3: $case\n"
         "default: $case\ncase `4 5 1`: $case\n}"},
        {1, 0,
         "switch ($int) {\ncase $literal: $case\ncase $literal: $case\ncase $int: $case\n"
         "case $literal: $case\n}"},
        {1, 0, "switch ($text) {\ncase \"a\": $case\ncase \"\": $case\ndefault: $case\n}"},
        {2, 0,
         "int @ = $int & 7;\nif (@ == 0) $assignment\nelse if (@ == 1) $assignment\n"
         "else if (@ == `2 5` || @ == 6) {\n$block} else if (@ == 3) $assignment\n"
         "else $assignment"},
        {1, 0,
         "g0 = $int & 7;\nif (g0 == 1) $assignment\nelse if (g0 == 2) $assignment\n"
         "else if (g0 == 4) $assignment\nelse if (`g0 g0 g1` == 3) $assignment\n"
         "else if (!g0) $assignment"}}},
  };
}

}  // namespace

const Grammar& grammar() {
  static const Grammar kAll = [] {
    Grammar all = statement_rules();
    for (Grammar part : {integer_rules(), float_rules(), object_rules()}) all.merge(part);
    return all;
  }();
  return kAll;
}

}  // namespace ccs::test
