// Private modules, and telling modules apart.
#include <gmock/gmock.h>

#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

TEST_P(Embedding, PrivateModulesSeeOnlyTheirScope) {
  const auto link_in = [&](const std::string& text, const Scope& scope) {
    return engine().link({compile(text)}, scope);
  };
  link("int shared() { return 100; }");
  const ModuleId red = link_in("int level = 1; export level; int hue() { return 1; }", {})->front();
  const ModuleId blue =
      link_in("int level = 2; export level; int hue() { return 2; }", {})->front();
  const std::string user =
      "import int shared(); import int hue(); int main() { return shared() + hue(); }";
  EXPECT_EQ(*engine().call(link_in(user, {{blue, red}})->front(), "main"), 102);
  EXPECT_EQ(*engine().call(link_in(user, {{red}})->front(), "main"), 101);
  EXPECT_EQ(error_of(link_in(user, {})), "unresolved-import");
  EXPECT_EQ(error_of(engine().link({compile(user)})), "unresolved-import");
  EXPECT_EQ(error_of(link_in(user, {{ModuleId{99}}})), "no-such-module");
  EXPECT_EQ(error_of(engine().unlink({red})), "module-in-use");

  EXPECT_EQ(engine().find_variable<int>(blue, "level")->get(), 2);
  EXPECT_EQ(error_of(engine().find_variable<int>("level")), "no-such-variable");
}

TEST_P(Embedding, ABoundFunctionCanSeeWhoCallsIt) {
  std::optional<ModuleId> caller;
  std::vector<StackFrame> stack;
  engine().bind("Look", [&] {
    caller = engine().calling_module();
    stack = engine().call_stack();
  });
  const ModuleId inner = link("\nvoid look() { Look(); }");
  EXPECT_EQ(call(link("import void look(); void main() { look(); }"), "main"), "");
  EXPECT_EQ(caller, inner);
  EXPECT_THAT(stack, ElementsAre(FieldsAre("look", "test.asc", 2, 0, testing::IsEmpty()),
                                 FieldsAre("main", "test.asc", 1, 0, testing::IsEmpty())));
  EXPECT_EQ(engine().calling_module(), std::nullopt);
}

}  // namespace
}  // namespace ccs::test
