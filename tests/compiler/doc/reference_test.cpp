#include "compiler/doc/reference.h"

#include <gmock/gmock.h>

namespace ccs::doc {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::vector<Reference> module_of(const std::string& header, const std::string& script = "") {
  return {*read_reference({{header.empty() ? "" : "M.ash", header}, {"M.asc", script}, {"M"}})};
}

std::string markdown(const std::string& header, const std::string& script = "") {
  return to_markdown(module_of(header, script));
}

TEST(Reference, HasEachKindOfDeclaration) {
  EXPECT_EQ(markdown(R"(/// Timers.

#ifndef TIMER_H
#define TIMER_H
////////////////
#define MOST   8 /// How many.
/// What next.
enum Mode { eOnce = (1), /// Stop.
  /// Go on.
  eLoop,
  eLast /// End.
};
/// A timer.
managed struct Timer extends Base {
  /// Starts it,
  /// with `Mode`.
  /// @param mode How.
  ///
  /// More.
  import static Timer* Start(Mode mode = eOnce,
                             int n=1);
  int X, Y[2];
  protected int secret;
};
// Not for readers.
import void Pause(this Character*);
import int Count(), Other();
import int total;
delegate void Done(int n);
#endif
)"),
            R"(# M

Timers.

## Timer

```c
managed struct Timer extends Base
```

A timer.

### Timer.Start

```c
static Timer* Start(Mode mode = eOnce, int n=1)
```

Starts it, with `Mode`.\
@param mode How.

More.

### Timer.X, Y

```c
int X, Y[2]
```

## Character extenders

### Character.Pause

```c
void Pause(this Character*)
```

## Functions

### Count

```c
int Count(), Other()
```

## Variables

### total

```c
int total
```

## Delegates

### Done

```c
delegate void Done(int n)
```

## Enums

### Mode

```c
enum Mode
```

What next.

- `eOnce = (1)`: Stop.
- `eLoop`: Go on.
- `eLast`: End.

## Macros

### MOST

```c
#define MOST 8
```

How many.
)");
}

TEST(Reference, FollowsTheEditorsMarkers) {
  const std::string page = markdown(R"(
#define HIDDEN_A 1 // $AUTOCOMPLETEIGNORE$
enum E { eShown,
  eHIDDEN // $AUTOCOMPLETEIGNORE$
};
struct HIDDEN_B { // $AUTOCOMPLETEIGNORE$
  int HIDDEN_C;
};
struct S {
  /// HIDDEN_D
  import void HIDDEN_E(); // $AUTOCOMPLETEIGNORE$
  import static S* Make(); // $AUTOCOMPLETESTATICONLY$ $AUTOCOMPLETENOINHERIT$
};)");
  EXPECT_THAT(page, AllOf(Not(HasSubstr("HIDDEN")), Not(HasSubstr("AUTO")), HasSubstr("eShown"),
                          HasSubstr("name of its type. Not for types that extend this one.")));
}

TEST(Reference, NamesTheConditions) {
  EXPECT_THAT(
      markdown("#ifver 3.6\nimport int a;\n#else\n#ifndef B\nimport int b;\n#endif\n#endif"),
      AllOf(HasSubstr("int a\n```\n\nOnly since AGS 3.6.\n"),
            HasSubstr("int b\n```\n\nOnly before AGS 3.6. Only if `B` is not defined.\n")));
}

TEST(Reference, TheScriptGivesCommentsButNoNames) {
  const std::string script =
      "int inner;\n/// Private.\nvoid Help() {\n/// Local.\nint x; }\n/// Runs.\nvoid S::Run() {}";
  const std::string type = "struct S { import void Run(); };\n";
  EXPECT_THAT(markdown(type, script),
              AllOf(HasSubstr("Run()\n```\n\nRuns."), Not(HasSubstr("Help"))));
  EXPECT_THAT(markdown("", type + script),
              AllOf(HasSubstr("void Run()\n```\n\nRuns."), HasSubstr("Help()\n```\n\nPrivate."),
                    Not(HasSubstr("S::Run")), Not(HasSubstr("inner")), Not(HasSubstr("Local"))));
}

TEST(Reference, TextStaysText) {
  const std::vector<Reference> module =
      module_of("/// # <b>&[a](b) *c* _d_ e_f `<i>` \x1B `\n#define A \"```</pre>\"\n");
  EXPECT_THAT(to_markdown(module),
              HasSubstr("````c\n#define A \"```</pre>\"\n````\n\n"
                        R"(\# &lt;b&gt;&amp;\[a\](b) \*c\* \_d\_ e_f `<i>` \\x1B \`)"));
  EXPECT_THAT(
      to_html(module),
      HasSubstr("<pre><code>#define A &quot;```&lt;/pre&gt;&quot;</code></pre>\n"
                "<p># &lt;b&gt;&amp;[a](b) *c* _d_ e_f <code>&lt;i&gt;</code> \\x1B `</p>"));
}

TEST(Reference, EachHeadingHasItsOwnLink) {
  EXPECT_THAT(to_html(module_of("struct M { int a; };")),
              AllOf(HasSubstr("<h1 id=\"M\">"), HasSubstr("<h2 id=\"M-2\">"),
                    HasSubstr("href=\"#M.a\">a</a>"), HasSubstr("<h3 id=\"M.a\">M.a</h3>")));
}

}  // namespace
}  // namespace ccs::doc
