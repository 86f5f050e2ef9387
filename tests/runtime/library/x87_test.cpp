#include <cstdint>

#include "tests/runtime/library/library_test.h"

#if defined(__GNUC__) && (defined(__i386__) || defined(__x86_64__))

namespace ccs::test {
namespace {

std::uint16_t x87_settings() {
  std::uint16_t settings = 0;
  asm volatile("fnstcw %0" : "=m"(settings));
  return settings;
}

void set_x87(std::uint16_t settings) { asm volatile("fldcw %0" : : "m"(settings)); }

TEST_F(LibraryTest, FloatsDoNotDependOnTheHostsPrecision) {
  constexpr std::uint16_t kOfDirect3D = 0x007F;
  constexpr std::string_view kScript = R"(
    for (float x = 0.1; x < 60.0; x = x * 1.7) {
      Display("%a %a %a", Maths.RaiseToPower(x, 7.3), Maths.Exp(x), Maths.Log(x));
      Display("%a %a %a", Maths.Sin(x * 999.0), Maths.Tanh(x), Maths.ArcTan2(x, 3.0));
      String digits = String.Format("%.13e", x);
      Display("%s %.12g %.9f %a", digits, x, x, digits.AsFloat);
    })";
  const std::string expected = run(kScript);
  ASSERT_THAT(expected, testing::HasSubstr("1.0000000149012e-01 0.10000000149 0.100000001"));

  const std::uint16_t before = x87_settings();
  set_x87(kOfDirect3D);
  const std::string actual = run(kScript);
  const std::uint16_t after = x87_settings();
  set_x87(before);
  EXPECT_EQ(actual, expected);
  EXPECT_EQ(after, kOfDirect3D);
}

}  // namespace
}  // namespace ccs::test

#endif
