#include "tests/random/grammar.h"

namespace ccs::test {

constexpr std::string_view kPreludeHeader = R"(
managed struct Node;

struct Pair {
  char c;
  int a, b;
  short s;
  float x;
  int cells[8];
  Node* node;
  String text;
  import attribute int Value;
  import attribute int Item[];
};

managed struct Node {
  int a, b;
  char c;
  short s;
  float x;
  int cells[8];
#ifdef SCRIPT_EXT_AGS4
  Node* next;
  String text;
  Pair inner;
#endif
  import attribute int Value;
};

managed struct Vec { int x, y; float z; };
delegate int Step(int n);

import Step g_step;
import int fuel, g_sum, g0, g1, g2, g_ints[8], g_dynamic[];
import char g_char, g_chars[8], g_bytes[];
import short g_short, g_shorts[8];
import float g_x, g_y, g_floats[8], g_reals[];
import String g_text;
import Node* g_node;
import Node* g_nodes[8];
import Node* g_list[];
import Pair g_pair, g_pairs[8];
#ifdef SCRIPT_EXT_AGS4
import Pair g_more_pairs[];
#endif

import Node* NewNode(int a);
import float Magnitude(float x);
import String Shortened(String text);
import void Waste(int size);
import Vec* NewVec(int x, int y);
import Vec* Plus(this Vec*, Vec* other);
import int Dot(Vec* a, Vec* b);
import int Twice(int n);
import int Announce(int n);
import int Bump(this Node*, int n);
)";

constexpr std::string_view kPreludeScript = R"(
Step g_step;
export g_step;
int fuel, g_sum, g0, g1, g2, g_ints[8], g_dynamic[];
char g_char, g_chars[8], g_bytes[];
short g_short, g_shorts[8];
float g_x, g_y, g_floats[8], g_reals[];
String g_text;
Node* g_node;
Node* g_nodes[8];
Node* g_list[];
Pair g_pair, g_pairs[8];
export fuel, g_sum, g0, g1, g2, g_ints, g_dynamic, g_char, g_chars, g_bytes, g_short, g_shorts;
export g_x, g_y, g_floats, g_reals, g_text, g_node, g_nodes, g_list, g_pair, g_pairs;
#ifdef SCRIPT_EXT_AGS4
Pair g_more_pairs[];
export g_more_pairs;
#endif

int get_Value(this Pair*) { return this.a - this.s; }
void set_Value(this Pair*, int value) { this.b = this.a; this.a = value; }
int geti_Item(this Pair*, int i) { return this.cells[i]; }
void seti_Item(this Pair*, int i, int value) { this.cells[i] = value; }
int get_Value(this Node*) { this.c++; return this.b; }
void set_Value(this Node*, int value) { if (value > this.b) this.b = value; }

Node* NewNode(int a) {
  Node* node = new Node;
  node.a = a;
#ifdef SCRIPT_EXT_AGS4
  node.next = node;
  node.text = "new";
#endif
  return node;
}

float Magnitude(float x) { if (x < 0.0) return -x; return x; }
String Shortened(String text) { return text.Truncate(12); }
void Waste(int size) { char waste[] = new char[size]; }

Vec* NewVec(int x, int y) { Vec* made = new Vec; made.x = x; made.y = y; return made; }
Vec* Plus(this Vec*, Vec* other) { return NewVec(this.x + other.x, this.y + other.y); }
int Dot(Vec* a, Vec* b) { return a.x * b.x + a.y * b.y; }

int Twice(int n) { return n * 2; }
int Announce(int n) { Node* held = NewNode(n); Display("step %d", n); return held.a + 1; }
int Bump(this Node*, int n) { this.a += n; return this.a; }

void Fill(this Pair*, int i) {
  this.a = i;
  this.node = g_nodes[i];
  this.text = g_text;
}

void noloopcheck set_up() {
  g0 = 3; g1 = -70000; g2 = 12; g_char = 200; g_short = -5; g_x = 1.5; g_y = -0.3;
  g_text = "née";
  g_step = Announce;
  g_node = NewNode(9);
  g_dynamic = new int[8]; g_bytes = new char[8]; g_reals = new float[8]; g_list = new Node[8];
#ifdef SCRIPT_EXT_AGS4
  g_more_pairs = new Pair[8];
#endif
  for (int i = 0; i < 8; i++) {
    g_ints[i] = i * i - 9;
    g_floats[i] = IntToFloat(i) - 2.5;
    g_nodes[i] = NewNode(i);
    g_list[i] = g_nodes[i / 2];
    g_pairs[i].Fill(i);
#ifdef SCRIPT_EXT_AGS4
    g_more_pairs[i].Fill(i);
#endif
  }
  g_pair.Fill(1);
}

void noloopcheck report() {
  Display("%d %d %d %d %d %d %a %a %s", g_sum, g0, g1, g2, g_char, g_short, g_x, g_y, g_text);
  for (int i = 0; i < 8; i++) {
    Display("%d %d %d %d %a %a %d %d", g_ints[i], g_chars[i], g_shorts[i], g_bytes[i], g_floats[i],
            g_reals[i], g_pairs[i].a, g_pair.cells[i]);
    if (g_dynamic != null && i < g_dynamic.Length) Display("%d", g_dynamic[i]);
    if (g_nodes[i] != null) Display("%d %d %a", g_nodes[i].a, g_nodes[i].b, g_nodes[i].x);
  }
}
)";

}  // namespace ccs::test
