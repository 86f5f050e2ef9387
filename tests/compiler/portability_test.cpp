// Each rule of portability.def, with a script that breaks it and a near one that does not. AGS
// 3.6.3 and 4.0 compile the second of each pair, and refuse the first if its rule says so.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

struct PortabilityCase {
  std::string rule;
  int dialects;  // 3, 4 or 34.
  // A header may come first, before "@@".
  std::string warns;
  std::string passes;
};

std::string chain_of_ifs(std::size_t count) {
  return "void f(int a) { if (a) a++;" + repeat(" else if (a) a++;", count - 1) + " }";
}

std::string format_of_sum(std::size_t terms) {
  return "void f(int a) { String s = String.Format(\"%d\", a" + repeat(" + a", terms - 1) + "); }";
}

std::string path_of(std::size_t parts) {
  return "managed struct S { import attribute S* n; }; void f(S* s) { s = s" +
         repeat(".n", parts - 1) + "; }";
}

// clang-format off
std::vector<PortabilityCase> portability_cases() {
  return {
  // Text and tokens.
  {"Include", 34, "#include \"a.ash\"", "#ifdef NEVER\n#include \"a.ash\"\n#endif"},
  {"UnusualSpace", 34, "int\u00A0a;", "\u00A0\u3000int a; /* \u00A0 */\u00A0 // \u00A0x"},
  {"UnusualSpace", 34, "\u200Bint a;", "#ifdef NEVER\nint\u00A0a;\n#endif\n#region a\u00A0b"},
  {"ControlZ", 34, "int a;\n\x1A", "int a; // end\x1A"},
  {"DigitSeparator", 4, "int a = 1'000;", "int a = 1'000'000;"},
  {"DigitSeparator", 4, "int a = 1'000; // it's", "int a = 1'000 + 'a' + 2'000;"},
  {"DigitSeparator", 4, "#define N 2\nint a = 1'000 * N + 2'000;", "int a = 1'000 * 2 + 2'000;"},
  {"NegativeMacro", 34, "#define N -1\nint f(int a) { return a-N; }",
                        "#define N -1\nint f(int a) { return a- N; }"},
  {"MinusAfterUpdate", 3, "void f(int a) { a-=-1; }", "void f(int a) { a-= -1; a+=-1; }"},
  {"SignAfterHexE", 4, "int a = 0xFE+1;", "int a = 0xFE + 1, b = 0xFF+1;"},
  {"TinyFloat", 4, "float a = 1e-40;", "float a = 1e-37;"},
  {"CodePageCharacter", 3, "int a = 'é'; // In a code page.", "int a = 'é';"},
  {"StarEquals", 4, "import void f(Point*=0);", "import void f(Point* =0);"},
  {"StarEquals", 3, "managed struct S { int x; }; import void f(S*=0);", "import void f(Point*=0);"},
  {"LineBreakAfterType", 3, "String f() { return String\n.Format(\"a\"); }",
                            "String f() { return (String\n.Format(\"a\")); }"},

  // Declarations.
  {"Delegate", 34, "delegate void V(int n); V v;", "int delegate;"},
  {"Delegate", 34, "#ifndef NEVER\ndelegate void V();\n#endif",
                   "#ifdef SCRIPT_EXT_TEMPORARIES\ndelegate void V();\n#endif"},
  {"OwnQualifier", 34, "import __temporary Point* f();",
   "#ifndef SCRIPT_EXT_TEMPORARIES\n#define __temporary\n#endif @@ import __temporary Point* f();"},
  {"QualifierOrder", 4, "struct S { import attribute readonly int A; };",
                        "struct S { readonly import attribute int A; };"},
  {"QualifierOrder", 4, "struct S { const static int K = 1; };", "struct S { static const int K = 1; };"},
  {"QualifierPair", 3, "readonly const int a = 1;", "import readonly int a;"},
  {"QualifierPair", 3, "void f() { readonly const int a = 1; }", "void f() { const int a = 1; }"},
  {"QualifierPair", 3, "static void f(static Point) {}", "void f(static Point) {}"},
  {"AutoptrStar", 3, "import String* f();", "import String f(this String*, String a);"},
  {"BuiltinTypeAsName", 34, "struct S { int char; };", "struct S { int Point; };"},
  {"BuiltinTypeAsName", 34, "import void f(int short);", "import void f(int small);"},
  {"AfterFunction", 34, "struct S { import void f(), g(); };", "struct S { import void f(); int a, b; };"},
  {"AfterFunction", 3, "import int f(), g();", "import int a, g();"},
  {"TakenName", 3, "struct S { int eCaseSensitive; };", "enum E { eA }; struct S { int eA, Display; };"},
  {"TakenName", 3, "struct B { int a; }; struct S extends B { int Point; };",
                   "struct B { int a; }; struct S extends B { int B; };"},
  {"TakenName", 3, "enum E { eA }; import void f(E E);", "int a; import void f(int a);"},
  {"TakenName", 3, "import void f(int f);", "struct S { import void f(int f); };"},
  {"TakenName", 3, "void f() {} void f(this Point*) {}", "void f(this Point*) {} void f() {}"},
  {"TakenName", 3, "import void Display(this Point*);", "import void String(this Point*);"},
  {"ParameterLikeFunction", 4, "void f(int f) {}", "void f(this Point*, int f) {} import void g(int g);"},
  {"ForwardType", 3, "managed struct B; struct A { import void f(B* b); }; managed struct B { int x; };",
                     "managed struct B; struct A { B* b; import B* f(); }; managed struct B { int x; };"},
  {"ForwardType", 3, "managed struct B; void f() { B* b; } managed struct B { int x; };",
                     "managed struct B; managed struct B { import void g(B* b); }; void f() { B* b; }"},
  {"ForwardResult", 3,
   "managed struct B; struct A { import B* f(); }; managed struct B { int x, y; }; B* A::f() {}",
   "managed struct B; struct A { import B* f(); }; managed struct B { int x; }; B* A::f() {}"},
  {"QualifiedOwnType", 3, "managed struct B { int x; }; struct A { readonly B* b; };",
                          "managed struct B { int x; }; @@ struct A { readonly B* b; };"},
  {"StructArrayParameter", 34, "struct S { int x; }; void f(S a[]) {}", "struct S { int x; }; S a[];"},
  {"OwnStructArray", 34, "struct S { int x; S a[]; };", "managed struct S { import S*[] f(S* a[]); };"},
  {"OldStringMember", 3, "struct S { import const string f(); };", "struct S { import String f(const string s); };"},
  {"LeakedBuiltin", 3, "builtin managed struct S; managed struct T { int x; }; T* f() { return new T; }",
                       "managed struct S; managed struct T { int x; }; T* f() { return new T; }"},
  {"ForwardParent", 3, "managed struct S extends Point;", "managed struct S; managed struct S extends Point {};"},
  {"QualifierPair", 3, "import import int a;", "struct S { import import int f(); };"},
  {"PlainStructArray", 3, "struct S { int x; }; struct T { S a[]; };", "struct T { Point* a[]; };"},
  {"MissingStar", 3, "import void f(Point p); void g() { f(new Point); }", "import void f(Point p);"},
  {"MissingStar", 3, "import void f(Point p); void f(Point* p) {}", "import void f(String s); void f(String s) {}"},
  {"ConstDiffers", 3, "import void f(int a); void f(const int a) {}",
                      "import void f(const int a); void f(const int a) {}"},
  {"ConstMethodResult", 3, "struct S { import const int f(); }; const int S::f() {}",
                           "import const string f(); const string f() { return \"a\"; }"},
  {"UsedImport", 3, "import int a; int f() { return a; } @@ int a;", "import int a; @@ int a; int f() { return a; }"},
  {"ForgottenImport", 3, "import void f(this Point*); import void f(); void f(this Point*) { f(); }",
                         "import void f(this Point*); import void f(); void f(this Point*) {}"},
  {"ArrayDefault", 3, "import void f(int a[] = 0);", "import void f(Point* a = 0);"},
  {"UnnamedFloatDefault", 3, "import void f(float = 1.5);", "import void f(float = 0.0, float b = 1.5);"},
  {"NameAfterUnnamed", 3, "int f(int, int b) { return b; }", "int f(int a, int, int b) { return a; }"},
  {"NullTextDefault", 4, "import void f(const string s = null);", "import void f(String s = null);"},
  {"DefaultSpelling", 4, "import void f(int a = 16); void f(int a = 0x10) {}",
                         "#define N 0x10\nimport void f(int a = N); void f(int a = 0x10) {}"},
  {"ZeroSpelling", 4, "import void f(Point* p = 0x0);", "import void f(int a = 0x0, Point* p = 0);"},
  {"EarlyConstant", 4, "const int N = 12; void f(int a = N) {}", "enum E { eN = 12 }; void f(int a = eN + 1) {}"},
  {"EarlyConstant", 4, "const int N = 12; enum E { eA = 1 + N };", "const int N = 12; int a[N], b = N;"},
  {"ConstantCast", 4, "int a = true as int;", "int f() { return true as int; }"},
  {"RedeclaredAccessor", 4, "struct S { import attribute int A; import int get_A(); };",
                            "struct S { import int get_A(); import attribute int A; };"},
  {"LocalMethod", 3, "void f() { struct S { import void g(); }; }", "void f() { struct S { int g; }; }"},
  {"EmptyList", 4, "int a[3] = {};", "struct S { int x; }; S s = {};"},
  {"NestedList", 4, "int a[2][2] = {{1, 2}, {3, 4}};", "int a[2][2] = {0: {1, 2}, 1: {3, 4}};"},
  {"EnclosedInitializer", 4, "Point* p = (null);", "int a = (1);"},
  {"ConstStringValue", 4, "const string s = \"a\";", "char s[2] = \"a\";"},

  // Expressions.
  {"AfterParentheses", 34, "int f(Point* p) { return (p).x; }", "int f(Point* p) { if (p) return (p.x); }"},
  {"AfterParentheses", 34, "void f(int a) { (a) = 2; }", "void f(int a[]) { a[(1)] = (2); }"},
  {"AfterParentheses", 4, "int f(Point* p) { return (p as Point).x; }", "Point* f() { f().x = 1; if (1) (f()); }"},
  {"IndexOfMethod", 4, "String f(String s) { return s.Split(\"=\")[0]; }", "int[] f() { f()[0] = 1; }"},
  {"PrefixBeforeStep", 4, "int f(int a) { return -a++; }", "int f(int a) { return -(a++) + -++a; }"},
  {"PrefixAfterColon", 4, "int f(int a) { return a ? 1 : !a; }", "int f(int a) { return a ? !a : -a + f(a: !a); }"},
  {"PrefixAfterColon", 4, "Point* f(Point* p) { return p ?: new Point; }", "Point* f(Point* p) { return p ?: (new Point); }"},
  {"WithinConditional", 4, "int f(int a) { return a ? a ? 1 : 2 : 3; }", "int f(int a) { return a ? (a ? 1 : 2) : 3; }"},
  {"CrowdedMinus", 3, "int f(int a) { return -a * -a; }", "int f(int a) { return -a + -a * (-a) == -a; }"},
  {"CrowdedMinus", 3, "int f(int a) { return !-a; }", "int f(int a) { return -!a; }"},
  {"LongPath", 3, format_of_sum(47), format_of_sum(46)},
  {"LongPath", 3, path_of(11), path_of(10)},
  {"NewInIndex", 3, "int f(Point* p) { int a[2]; return a[f(new Point)]; }",
                    "int f(Point* p) { int a[] = new int[f(new Point)]; }"},
  {"CommaInIndex", 4, "int f(int a[][]) { return a[0, 1]; }", "int a[2][2]; int f() { return a[0, 1]; }"},
  {"PartialIndex", 4, "char a[2][9]; void f() { Display(a[1]); }", "char a[9]; void f() { Display(a); }"},
  {"WholeBlock", 4, "char a[9]; const string f() { return a; }", "const string f(const string a) { return a; }"},
  {"TrailingComma", 34, "import void f(int a, ...,);", "import void f(int a,);"},
  {"TrailingComma", 4, "void f(int a) { f(a: 1,); }", "void f(int a) { f(1,); }"},
  {"LaterMethod", 4, "void f(Point* p) { p.g(); } void g(this Point*) {}",
                     "import void g(this Point*); void f(Point* p) { p.g(); h(); } void g(this Point*) {} void h() {}"},
  {"ProtectedThroughType", 3,
   "struct S { protected import static void f(); import void g(); }; void S::g() { S.f(); }",
   "struct S { protected import static void f(); import void g(); }; void S::g() { this.f(); }"},
  {"ConstantOverflow", 4, "int a = -2147483647 - 1;", "int a = -2147483648, b = ~2147483647;"},
  {"ConstantOverflow", 4, "int a = 256 << 24;", "int a = 255 << 24;"},
  {"ConstantTruth", 4, "int f() { return 1 && 1.5; }", "int f() { return 1.5 && 1; }"},
  {"OperandTypes", 3, "bool f(string a, String b) { return a == b; }", "bool f(const string a, String b) { return a == b; }"},
  {"OperandTypes", 3, "bool f(const string a) { return a == null; }", "bool f(String a) { return a == null; }"},
  {"OperandTypes", 3, "bool f(int a[]) { return a && a[0]; }", "bool f(int a[]) { return a != null && a[0]; }"},
  {"OperandTypes", 4, "void f(Point* p, Set* s) { switch (p) { case s: } }", "void f(Point* p) { switch (p) { case null: } }"},
  {"ConstValue", 3, "int f(const int a) { return 1 + a; }", "int f(const int a) { return f(a) + (a + 1); }"},
  {"ConstValue", 3, "void f(const String s) { Display(s); }", "void f(const String s) { Display(\"%s\", s); }"},
  {"TextForConstString", 3, "void f(const String s) { f(\"a\"); }", "void f(const String s) { f(s.Copy()); }"},
  {"ConstTextAttribute", 4, "struct S { import attribute const string A; }; S s; void f() { s.A = \"a\"; }",
                            "struct S { import attribute String A; }; S s; void f() { s.A = \"a\"; }"},
  {"ConstTextAttribute", 4, "struct S { import attribute const string A; }; void S::set_A(const string a) {}",
                            "struct S { import attribute String A; }; void S::set_A(String a) {}"},
  {"TypeOfLastOperand", 3, "int[] f(short n) { return new int[1 + n]; }", "int[] f(short n) { return new int[n + 1]; }"},
  {"LocalText", 34, "import const string g(); const string f() { return g(); }",
                   "import const string g(); String f() { return g(); }"},
  {"LocalText", 4, "struct S { string t; }; const string f() { S s; return s.t; }",
                   "struct S { string t; }; S s; const string f() { return s.t; }"},

  // Statements.
  {"EnclosedStatement", 3, "void f(int a) { (a)++; }", "void f(int a) { for (a = 0; (a); a++) f((a)); }"},
  {"EnclosedStatement", 3, "void f() { (f()); }", "int f() { f() + (1); }"},
  {"ForStart", 34, "void f() { for (readonly int i = 0;;) {} }", "void f() { for (int i = 0;;) {} }"},
  {"ForStart", 34, "struct S { import static attribute int A; }; void f() { for (S.A = 0;;) {} }",
                   "struct S { import static attribute int A; }; void f() { for (;; S.A++) {} }"},
  {"DeepNesting", 3, chain_of_ifs(75), chain_of_ifs(74)},

  // What compiles and must fail.
  {"NullCase", 34, "void f(String s) { switch (s) { case null: break; } }", "void f(String s) { switch (s) { case \"\": break; } }"},
  {"LargeLocals", 34, "void f() { int a[600]; { int b[423]; } }", "void f() { { int a[600]; } int b[1022]; }"},
  {"OwnAccessor", 3,
   "struct S { import attribute int A; import int get_A(); }; int S::get_A() {} S s; int f() { return s.A; }",
   "struct S { import attribute int A; }; int get_A(this S*) {} S s; int f() { return s.A; }"},
  {"VariadicExport", 4, "import void f(int a, ...); @@ void f(int a, ...) {}", "void f(int a, ...) {}"},

  // What runs in another way.
  {"FloatTruth", 34, "int f(float x) { return (x < 1.0) * 5; }", "int f(float x) { return ((x < 1.0) != 0) * 5; }"},
  {"FloatTruth", 34, "void f(float x) { bool b = x < 1.0; Display(\"%d\", b); }",
                     "void f(float x) { bool b = x < 1.0; if (b && !b || b == false) f(x); }"},
  {"FloatTruth", 34, "bool f(float x) { return x < 1.0; } bool g() { return f(0.0) == true; }",
                     "bool f(float x) { return x < 1.0; } bool g() { return f(0.0) == f(1.0); }"},
  {"FloatTruth", 34, "char c; void f(float x) { c = x < 1.0; }", "import void g(bool b); void f(float x) { g(x < 1.0); }"},
  {"FloatTruth", 4, "int f(float x) { return (1 && x) + 1; }", "int f(float x) { return (x && 1) + (1.0 < 2.0); }"},
  {"PointerTruth", 4, "bool b; void f(Point* p) { b = p && p; }", "void f(Point* p) { bool b = p && p; if (b) f(p); }"},
  {"ConstFloats", 3, "void f(const float a) { Display(\"%f\", a * a); }",
                     "void f(const float a) { Display(\"%f\", a * 2.0 + (0.0 - a) * 1.0); }"},
  {"TextCast", 4, "String f() { return \"a\" as String; }", "String f(String s) { return s as String; }"},
  {"RepeatedSwitch", 3, "void f(int a) { switch (a) { case 0: if (a > 2) break; } }",
                        "void f(int a) { switch (a) { case 1: if (a > 2) break; } }"},
  {"NarrowParameter", 4, "void f(char c) { c++; }", "void f(char c) { char d = c; d++; }"},
  {"TextAssignment", 4, "string s; void f() { s = \"a\"; }", "String s; void f() { s = \"a\"; }"},
  {"UnclearedText", 3, "void f() { string s; StrCat(s, \"a\"); }", "void f() { string s; StrCopy(s, \"a\"); Display(s); }"},
  {"WrappingIndex", 34, "int f(int a[]) { return a[1073741825]; }", "int f(int a[]) { return a[1000000]; }"},
  {"AboveDefinition", 4, "import int a; @@ int f() { return a; } int b, a;", "import int a; @@ int b, a; int f() { return a; }"},
  {"AboveDefinition", 4, "import int a; @@ export a; int b, a;", "import int a; @@ export a; int a, b;"},
  {"FreedInConstructor", 4,
   "managed struct S { int x; import void S(); }; void g(S* s) { s.x = 1; } void S::S() { g(this); }",
   "managed struct S { int x; import void S(); }; S* all; void g(S* s) { all = s; } void S::S() { g(this); }"},
  {"MissingRet", 4, "int f(int a) { do { if (a) break; return 1; } while (a); }",
                    "int f(int a) { while (a) { if (a) break; return 1; } }"},
  {"MissingRet", 4, "void f(int a) { switch (a) { default: if (a) break; return; } }",
                    "void f(int a) { switch (a) { case 1: break; default: if (a) break; return; } }"},
  {"RepeatedSwitch", 3, "void f(int a) { switch (a) { case 1: if (a) break; } }",
                        "void f(int a) { switch (a) { case 1: if (a) return; else break; } }"},
  {"RepeatedSwitch", 3, "void f(int a) { switch (a) { case 1: break; default: } }",
                        "void f(int a) { switch (a) { case 1: a++; default: } }"},
  };
}
// clang-format on

struct PortabilityRule {
  std::string id;
  std::string description;
};

std::map<std::string, PortabilityRule> portability_rules() {
  return {
#define CCS_UNPORTABLE(name, dialects, outcome, description, portable_way) \
  {#name, {std::string_view(#outcome) == "Differs" ? "wrong-in-ags" : "not-in-ags", description}},
#include "compiler/base/portability.def"
#undef CCS_UNPORTABLE
  };
}

CompileOptions portability_options(int dialect, const std::string& text) {
  CompileOptions options{.dialect = static_cast<Dialect>(dialect), .old_strings = true};
  options.resolve_include = [](const std::string& name, const std::string& /*includer*/) {
    return Result<SourceFile>(SourceFile{name, ""});
  };
  if (text.ends_with("In a code page.")) {
    options.encode_text = [](std::string_view /*utf8*/) { return std::string("\xE9"); };
  }
  options.enabled_warnings = {"not-in-ags", "wrong-in-ags"};
  return options;
}

// Its errors, and its warnings about AGS.
Diagnostics objections_to(const std::string& text, const CompileOptions& options) {
  Compiler compiler(options);
  const std::size_t split = text.find("@@");
  const bool has_header = split != std::string::npos;
  Diagnostics all = compiler.add_header({"test.ash", has_header ? text.substr(0, split) : ""});
  const Result<Script> script =
      compiler.compile({"test.asc", text.substr(has_header ? split + 2 : 0)});
  all.insert(all.end(), script.diagnostics().begin(), script.diagnostics().end());
  std::erase_if(all, [](const Diagnostic& diagnostic) {
    return diagnostic.severity != Severity::Error && !diagnostic.id.ends_with("-in-ags");
  });
  return all;
}

void expect_warning(const PortabilityRule& rule, const Diagnostics& found) {
  ASSERT_EQ(found.size(), 1U) << messages(found);
  EXPECT_EQ(found[0].id, rule.id);
  EXPECT_FALSE(found[0].notes.empty());
  const std::size_t subject = rule.description.find("{0}");
  EXPECT_THAT(found[0].message, testing::HasSubstr(rule.description.substr(0, subject)));
  EXPECT_TRUE(found[0].message.ends_with(
      rule.description.substr(subject != std::string::npos ? subject + 3 : 0)));
}

TEST(Portability, EachRuleWarnsOfItsScriptAndNotOfANearOne) {
  const std::map<std::string, PortabilityRule> rules = portability_rules();
  std::set<std::string> covered;
  for (const auto& [rule, dialects, warns, passes] : portability_cases()) {
    covered.insert(rule);
    for (int rest = dialects; rest > 0; rest /= 10) {
      SCOPED_TRACE(fmt::format("{} in AGS {}: {}", rule, rest % 10, warns));
      expect_warning(rules.at(rule), objections_to(warns, portability_options(rest % 10, warns)));
      EXPECT_EQ(messages(objections_to(passes, portability_options(rest % 10, passes))), "");
    }
  }
  for (const auto& [name, rule] : rules) EXPECT_TRUE(covered.contains(name)) << name;
}

TEST(Portability, TheWarningsAreOffByDefault) {
  for (const PortabilityCase& entry : portability_cases()) {
    CompileOptions options = portability_options(entry.dialects % 10, entry.warns);
    options.enabled_warnings.clear();
    EXPECT_EQ(messages(objections_to(entry.warns, options)), "") << entry.warns;
  }
}

TEST(Portability, AMessageNamesTheDialectAndThePortableWay) {
  const CompileOptions options = portability_options(4, "");
  EXPECT_THAT(messages("int f(int a) { return -a++; }", options),
              testing::AllOf(testing::HasSubstr("1:23: warning[not-in-ags]: AGS 4 refuses an "
                                                "operator directly before 'a++'"),
                             testing::HasSubstr("write (a++)")));
}

TEST(Portability, ALongSumIsCheckedWithoutRecursion) {
  const std::string sum = "int f(float x, int a) { return (x < x)" + repeat(" + a", 50'000) + "; }";
  for (const int dialect : {3, 4}) {
    EXPECT_EQ(places(sum, portability_options(dialect, sum)), "1:32+0 wrong-in-ags");
  }
}

}  // namespace
}  // namespace ccs::test
