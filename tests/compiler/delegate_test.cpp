// What the compiler refuses about delegates. tests/scripts/delegates/ has what it accepts.
#include <gmock/gmock.h>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

constexpr const char* kDeclarations = R"(
managed struct Base { int n; import void Method(int n); protected import void Hidden(int n); };
managed struct Derived extends Base { int m; };
struct Plain { int n; import void Method(int n); };
delegate void Handler(int n);
delegate Derived* Mapper(Base* from);
import void Fits(int n);
import void TakesFloat(float n);
import void TakesMore(int n, int m = 0);
import int Returns(int n);
import Derived* TakesDerived(Derived* from);
import Base* ReturnsBase(Base* from);
import void Take(Handler handler);
Handler h; Mapper m; Base* base; Plain plain;
)";

std::string with_declarations(const std::string& statements) {
  return kDeclarations + ("void f() { " + statements) + " }";
}

void expect_error(const char* id, std::initializer_list<std::string> scripts) {
  for (const std::string& script : scripts) {
    for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
      EXPECT_EQ(errors(script, {.dialect = dialect}), id) << script;
    }
  }
}

void expect_error_in_function(const char* id, std::initializer_list<const char*> bodies) {
  for (const char* body : bodies) expect_error(id, {with_declarations(body)});
}

TEST(Delegates, TheSignatureMustFit) {
  expect_error_in_function("", {"h = Fits;", "h = base.Method;", "Take(Fits);", "Take(null);"});
  expect_error_in_function(
      "type-mismatch", {"h = TakesFloat;", "h = TakesMore;", "h = Returns;", "Take(Returns);",
                        "m = TakesDerived;", "m = ReturnsBase;", "m = h;", "h = base;", "base = h;",
                        "h = 1;", "h = Fits(1);", "h(1.0);", "int n = h(1);"});
  expect_error_in_function("argument-count", {"h();", "h(1, 2);"});
  expect_error_in_function("invalid-operands",
                           {"if (h == m) {}", "if (h == base) {}", "if (h == Returns) {}",
                            "if (h < h) {}", "switch (h) { case h: break; }"});
}

TEST(Delegates, AMismatchShowsTheRightSignature) {
  const std::string text = messages(with_declarations("h = TakesFloat;"));
  EXPECT_THAT(
      text,
      HasSubstr("'TakesFloat' does not fit 'Handler': it takes 'float' as parameter 1, not 'int'"));
  EXPECT_THAT(text, HasSubstr("'Handler' needs 'void TakesFloat(int)'"));
  EXPECT_THAT(messages(with_declarations("h = Fits(1);")), HasSubstr("leave out the parentheses"));
  EXPECT_THAT(messages(with_declarations("h();")),
              HasSubstr("'Handler' needs an argument for 'n'"));
}

TEST(Delegates, SomeFunctionsCannotBeHeld) {
  expect_error_in_function("invalid-delegate", {"h = plain.Method;", "h = Display;"});
  expect_error_in_function("needs-object", {"h = Base.Method;"});
  EXPECT_EQ(errors("delegate void A(); managed struct S { int n; import void S(); }; void f(S* s) "
                   "{ A a = s.S; }"),
            "invalid-delegate");
  EXPECT_EQ(errors("delegate void A(); void later(); void f() { A a = later; a(); }"),
            "undefined-function");
  EXPECT_EQ(errors(with_declarations("h = base.Hidden;"), {.dialect = Dialect::Ags3}),
            "inaccessible-member");
}

TEST(Delegates, ElsewhereAFunctionIsStillNoValue) {
  expect_error_in_function(
      "not-a-value",
      {"int n = Returns;", "if (Returns) {}", "if (Returns == 1) {}", "if (Returns == null) {}",
       "Fits;", "if (plain.Method == 1) {}", "Display(\"%d\", Returns);", "Fits(Returns);",
       "int n = 1 + Returns;", "base = Returns;", "Fits = h;", "h += Fits;"});
  EXPECT_EQ(errors(with_declarations("if (Fits == Fits) {}")), "not-a-value not-a-value");
  EXPECT_EQ(errors(with_declarations("int n = base ? Returns : 1;")), "not-a-value");
}

TEST(Delegates, DeclarationsAreChecked) {
  expect_error("invalid-parameter",
               {"delegate void A(int n, ...);", "delegate void A(this String*);"});
  expect_error("unknown-type", {"delegate Missing A();", "delegate void A(Missing m);"});
  expect_error("redefinition", {"delegate void A(); delegate void A();"});
  expect_error("invalid-qualifier", {"delegate static void A();"});
  expect_error("syntax-error",
               {"delegate void A() {}", "import delegate void A();",
                "void f() { delegate void A(); }", "struct S { delegate void A(); };"});
  expect_error("invalid-initializer", {"delegate void A(); void f() {} A a = f;"});
  expect_error_in_function("invalid-new", {"h = new Handler;"});
}

TEST(Delegates, OnlyAScriptThatMakesOrCallsOneImportsAnything) {
  EXPECT_THAT(compile(with_declarations("h = null;"))->imports, testing::IsEmpty());
  EXPECT_THAT(compile(with_declarations("h = Fits; h(1);"))->imports,
              testing::UnorderedElementsAre("Fits^1", "__Builtin_Delegate::Make",
                                            "__Builtin_Delegate::Call"));
}

}  // namespace
}  // namespace ccs::test
