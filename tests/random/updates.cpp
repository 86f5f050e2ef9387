// Each function first draws a few indices, then a few elements that use them, and only then its
// statements. Every array has 4 elements.
#include "tests/random/updates.h"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "tests/random/writer.h"

namespace ccs::test {
namespace {

constexpr std::string_view kUpdatedGlobals = R"(
managed struct Box {
  int n, cells[4];
  float x, reals[4];
#ifdef SCRIPT_EXT_AGS4
  Box* next;
#endif
};
struct Hero {
  char flags[4];
  int gold, bag[4];
  float pos[4];
  Box* box;
#ifdef SCRIPT_EXT_AGS4
  int list[];
#endif
};
int g, a[4], flat[16], dyn[], alias[];
char bytes[4];
short shorts[4];
float fa[4], fdyn[];
Hero hero, party[4];
Box* box;
Box* boxes[4];
#ifdef SCRIPT_EXT_AGS4
int m[4,4], cube[2,4,4], jag[][];
float fm[4,4];
Hero crowd[];
#endif

int hash, serial;
int Next(int old) { hash = hash * 31 + old; serial++; return serial % 7 - 1; }
float NextFloat(float old) { return IntToFloat(Next(FloatToInt(old * 4.0))) / 2.0; }
void Renew(this Box*) {
  this.n = Next(this.n);
  this.x = NextFloat(this.x);
  for (int i = 0; i < 4; i++) {
    this.cells[i] = Next(this.cells[i]);
    this.reals[i] = NextFloat(this.reals[i]);
  }
}
void Restock(this Hero*) {
  if (this.box == null) this.box = box;
  this.gold = Next(this.gold + this.box.n);
  for (int i = 0; i < 4; i++) {
    this.bag[i] = Next(this.bag[i] * 256 + this.flags[i]);
    this.flags[i] = serial;
#ifdef SCRIPT_EXT_AGS4
    if (this.list == null) this.list = new int[4];
    this.list[i] = Next(this.list[i]);
#endif
    this.pos[i] = NextFloat(this.pos[i]);
  }
}
void Make() {
  dyn = new int[4]; alias = dyn; fdyn = new float[4];
  for (int i = 0; i < 4; i++) boxes[i] = new Box;
  box = boxes[1];
#ifdef SCRIPT_EXT_AGS4
  crowd = new Hero[4]; jag = new int[4][];
  for (int i = 0; i < 4; i++) { boxes[i].next = boxes[3 - i]; jag[i] = new int[4]; }
#endif
}
int reset() {
  if (box == null) Make();
  g = Next(g) & 1;
  hero.Restock();
  for (int i = 0; i < 4; i++) {
    a[i] = Next(a[i]); dyn[i] = Next(dyn[i] + alias[i]);
    bytes[i] = Next(bytes[i]); shorts[i] = Next(shorts[i]);
    fa[i] = NextFloat(fa[i]); fdyn[i] = NextFloat(fdyn[i]);
    party[i].Restock(); boxes[i].Renew();
    for (int k = 0; k < 4; k++) flat[i * 4 + k] = Next(flat[i * 4 + k]);
#ifdef SCRIPT_EXT_AGS4
    crowd[i].Restock();
    for (int k = 0; k < 4; k++) {
      m[i,k] = Next(m[i,k]); jag[i][k] = Next(jag[i][k]); fm[i,k] = NextFloat(fm[i,k]);
      cube[0,i,k] = Next(cube[0,i,k] + 3 * cube[1,i,k]);
    }
#endif
  }
  return hash;
}

int Same(int x) { return x; }
void Give(int who, int what, int n) { party[who].bag[what] += n; }
void Take(this Hero*, int what, int n) { this.bag[what] -= n; }
void Scale(this Box*, int what, int n) { this.cells[what] *= n; }
#ifdef SCRIPT_EXT_AGS4
void Add(int r, int c, int n) { m[r,c] += n; }
#endif
)";

// What a function draws first. The results become the rules of $i, $int_place and $float_place.
Grammar rules_for_places() {
  return {
      {"new_index",
       {{10, 0, "`r c`"},
        {5, 0, "`r-1 r+1 c+1 r+0 c*1 r*0 r+c 3-c r/1 c%2 n&3 r*1+0`"},
        {2, 0, "`0 1`"},
        {1, 0, "`g a[c]&3 Same(r) dyn[r]&1`"}}},
      {"new_hero", {{4, 0, "party[$i]"}, {2, 0, "`hero own`"}, {2, kAgs4, "crowd[$i]"}}},
      {"new_box",
       {{3, 0, "`box held`"},
        {3, 0, "boxes[$i]"},
        {1, 0, "$new_hero.box"},
        {1, kAgs4, "`box held`.next"}}},
      {"new_int_place",
       {{4, 0, "`a a dyn dyn alias local bytes shorts`[$i]"},
        {1, 0, "flat[($i) * 4 + ($i)]"},
        {6, 0, "$new_hero.`bag bag bag flags`[$i]"},
        {1, kAgs4, "`hero party[1] party[r]`.list[$i]"},
        {1, 0, "$new_hero.gold"},
        {3, 0, "$new_box.cells[$i]"},
        {1, 0, "$new_box.n"},
        {6, kAgs4, "`m m m square`[$i,$i]"},
        {1, kAgs4, "cube[`0 1 g`,$i,$i]"},
        {2, kAgs4, "jag[$i][$i]"}}},
      {"new_float_place",
       {{2, 0, "`fa fdyn`[$i]"},
        {2, 0, "$new_hero.pos[$i]"},
        {1, 0, "$new_box.reals[$i]"},
        {1, 0, "$new_box.x"},
        {2, kAgs4, "fm[$i,$i]"}}},
  };
}

Grammar rules_for_updates() {
  Grammar rules = {
      {"operand",
       {{7, 0, "$int_place"},
        {5, 0, "`0 1`"},
        {2, 0, "`n t g 2 255 (-1)`"},
        {1, 0, "($i)"},
        {4, kDepth, "($int_place `+ - * & | ^ << >> == <` $operand)"},
        {1, kDepth, "(`0 1 t` `+ - *` $int_place)"},
        {1, kDepth, "($int_place `/ %` `1 1 2 n`)"},
        {1, kDepth, "($test)"},
        {1, kDepth | kAgs4, "(($test) ? $operand : $operand)"},
        {1, kAgs4, "($int_place`++ --`)"}}},
      {"real",
       {{5, 0, "$float_place"},
        {3, 0, "`0.0 1.0 1.0 (-1.0) 0.5`"},
        {2, kDepth, "($float_place `+ - *` $real)"},
        {1, 0, "($float_place / `1.0 2.0`)"},
        {1, 0, "IntToFloat($int_place)"}}},
      {"test",
       {{5, 0, "$int_place `== != < > <= >=` $operand"},
        {2, 0, "$int_place"},
        {3, 0, "$float_place `== == != < > <= >=` $real"},
        {1, kDepth, "($test) `&& ||` ($test)"},
        {1, kDepth, "!($test)"}}},
      {"update",
       {{10, 0, "$int_place `+= += -= *= *= &= |= ^=` $operand;"},
        {6, 0, "$int_place = $operand;"},
        {4, 0, "$int_place`++ --`;"},
        {1, 0, "$int_place /= `1 2`;"},
        {2, 0, "t `= +=` $operand;"},
        {4, 0, "$float_place `= += -= *=` $real;"},
        {1, 0, "Give($i, $i, $operand);"},
        {1, 0, "party[$i].Take($i, $operand);"},
        {1, 0, "boxes[$i].Scale($i, $operand);"},
        {1, kAgs4, "Add($i, $i, $operand);"},
        {1, 0, "$change"}}},
      // What an address depends on.
      {"change",
       {{2, 0, "`r c g` = $int_place & 1;"},
        {1, 0, "`box held held` = boxes[$i];"},
        {1, kAgs4, "alias = party[$i].list;"}}},
      {"step",
       {{12, 0, "$update\n"},
        {1, 0, "if ($test) $update\n"},
        {1, 0, "if ($test) { $update } else { $update }\n"}}},
      {"steps", {{1, 0, "$step"}, {4, 0, "$step$step"}, {3, 0, "$step$step$step$step"}}},
      {"body",
       {{3, 0, "$steps"},
        {1, 0, "for (int i = 0; i < 3; i++) {\n$steps}\n"},
        {1, 0, "$step for (int i = 1; i < `3 4`; i++) { r = i;\n$steps}\n$step"},
        {1, 0,
         "for (int i = 0; i < 3; i++) for (int k = 1; k < 3; k++) { c = i; r = k;\n$steps}\n"}}},
  };
  rules.merge(rules_for_places());
  return rules;
}

struct UsedLocal {
  std::string_view mention;
  std::string_view declaration;
  std::string_view sum;
};

constexpr std::array kUsedLocals = {
    UsedLocal{"local[", "int local[4]; local[1] = 3;\n", " + local[0] + local[1] * 3 + local[2]"},
    UsedLocal{"square[", "int square[4,4]; square[1,1] = 3;\n", " + square[1,1] + square[r&3,c&3]"},
    UsedLocal{"held", "Box* held = boxes[2];\n", ""},
    UsedLocal{"own.", "Hero own; own.box = box; own.bag[1] = 3;\n",
              " + own.gold + own.bag[1] + own.flags[1] + FloatToInt(own.pos[1])"},
};

std::string updating_function(int number, Dice& dice, Dialect dialect) {
  static const Grammar kRules = rules_for_updates();
  Writer writer(kRules, dice, dialect, 1);
  const auto draw = [&](std::string_view symbol, std::string_view from, unsigned count) {
    for (; count > 0; --count) writer.add_rule(symbol, {1, 0, writer.write(from, 0)});
  };
  draw("i", "$new_index", 2 + dice.below(2));
  draw("int_place", "$new_int_place", 1 + dice.below(2));
  // Neighbours in one array share parts of their addresses.
  const std::string place = writer.write("$int_place", 0);
  const std::size_t letter = place.find(dice.one_in(2) ? "[r" : "[c");
  if (letter != std::string::npos) {
    draw("int_place", std::string(place).replace(letter + 1, 1, "`r-1 r+1 c+1 r c 1`"), 1);
  }
  draw("float_place", "$new_float_place", 1 + dice.below(2));

  const std::string body = writer.write("$body", 0);
  std::string locals;
  std::string result = "t";
  for (const UsedLocal& local : kUsedLocals) {
    if (body.find(local.mention) == std::string::npos) continue;
    locals += local.declaration;
    result += local.sum;
  }
  return fmt::format("\nint f{}(int r, int c, int n) {{\nint t = 1;\n{}{}return {};\n}}\n", number,
                     locals, body, result);
}

}  // namespace

UpdatingProgram updating_program(std::uint64_t seed) {
  Dice dice(seed);
  UpdatingProgram program{dice.one_in(3) ? Dialect::Ags3 : Dialect::Ags4,
                          std::string(kUpdatedGlobals)};
  for (int number = 0; number < UpdatingProgram::kFunctions; ++number) {
    program.text += updating_function(number, dice, program.dialect);
  }
  return program;
}

}  // namespace ccs::test
