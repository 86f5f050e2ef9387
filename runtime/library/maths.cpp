// Maths, rounding and random numbers.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "runtime/library/library.h"
#include "support/os/x87.h"

namespace ccs {
namespace {

enum class RoundDirection { Down, Nearest, Up, TowardsZero, AwayFromZero };

std::string bad_direction(std::int32_t direction) {
  return fmt::format("{} is not a RoundDirection", direction);
}

float round_float(Library& library, float value, std::int32_t direction) {
  switch (static_cast<RoundDirection>(direction)) {
    case RoundDirection::Down: return std::floor(value);
    // MinGW's round for floats takes the one just below 0.5 up.
    case RoundDirection::Nearest:
      return static_cast<float>(std::trunc(double{value} + std::copysign(0.5, double{value})));
    case RoundDirection::Up: return std::ceil(value);
    case RoundDirection::TowardsZero: return std::trunc(value);
    case RoundDirection::AwayFromZero: return value < 0 ? std::floor(value) : std::ceil(value);
  }
  library.warn(bad_direction(direction));
  return std::trunc(value);
}

std::int32_t float_to_int(Library& library, float value, std::int32_t direction) {
  return truncate_to_int(round_float(library, value, direction));
}

std::int32_t float_to_int_in_ags3(Library& library, float value, std::int32_t direction) {
  if (direction < 0 || direction > number_of(RoundDirection::Up)) {
    Library::reject(bad_direction(direction));
  }
  return float_to_int(library, value, direction);
}

float int_to_float(std::int32_t value) { return static_cast<float>(value); }

std::int32_t random_below(Library& library, std::uint64_t limit) {
  return static_cast<std::int32_t>(library.random_bits() * limit >> 32);
}

std::string negative_maximum(std::int32_t max) {
  return fmt::format("Random: the maximum {} is negative", max);
}

std::int32_t random_up_to(Library& library, std::int32_t max) {
  if (max >= 0) return random_below(library, std::uint64_t{to_word(max)} + 1);
  library.warn(negative_maximum(max));
  return 0;
}

std::int32_t random_up_to_in_ags3(Library& library, std::int32_t max) {
  if (max < 0) Library::reject(negative_maximum(max));
  return random_up_to(library, max);
}

std::int32_t maths_random(Library& library, std::int32_t limit) {
  constexpr std::int32_t kGreatestLimit = 32768;
  if (limit >= 1 && limit <= kGreatestLimit) return random_below(library, to_word(limit));
  library.warn(
      fmt::format("Maths.Random: the limit {} is not from 1 to {}", limit, kGreatestLimit));
  return 0;
}

float random_float(Library& library) {
  constexpr std::uint32_t kSteps = 1U << std::numeric_limits<float>::digits;
  return static_cast<float>(random_below(library, kSteps)) / kSteps;
}

float square_root(float value) {
  if (value < 0) raise_negative_root(value);
  return std::sqrt(value);
}

// Single precision differs more between C libraries than double precision rounded to single. They
// also differ in the NaN for an argument that has no result, and this is glibc's on x86-64.
template <double (*Function)(double), Word Invalid = kInvalidFloat>
float in_double(float value) {
  const double result = with_full_precision([value] { return Function(value); });
  return as_float(with_x86_nan(static_cast<float>(result), to_word(value), 0, Invalid));
}
template <double (*Function)(double, double)>
float in_doubles(float a, float b) {
  const double result = with_full_precision([a, b] { return Function(a, b); });
  return as_float(with_x86_nan(static_cast<float>(result), to_word(a), to_word(b)));
}
constexpr Word kPositiveNan = 0x7FC00000;

#ifdef __MINGW32__
// MinGW leaves large angles to the x87, which knows too few digits of pi. A float times 24 bits is
// exact, so its whole turns can be dropped piece by piece.
long double without_turns(double angle) {
  constexpr double kSmall = 1024, kPlace = 1 << 24;
  constexpr std::array kTurnsPerRadian = {0x28BE60, 0xDB9391, 0x054A7F, 0x09D5F4, 0x7D4D37,
                                          0x7036D8, 0xA5664F, 0x10E410, 0x7F9458};
  if (std::abs(angle) < kSmall) return angle;
  long double turns = 0;
  for (const int digits : kTurnsPerRadian) {
    angle /= kPlace;
    turns += angle * digits - std::trunc(angle * digits);
    turns -= std::round(turns);
  }
  return turns * 2 * std::numbers::pi_v<long double>;
}
#else
double without_turns(double angle) { return angle; }
#endif

double sine(double angle) { return static_cast<double>(std::sin(without_turns(angle))); }
double cosine(double angle) { return static_cast<double>(std::cos(without_turns(angle))); }

float pi() { return std::numbers::pi_v<float>; }
double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

}  // namespace

void define_maths(Library& library) {
  library.define<float_to_int, float_to_int_in_ags3>("FloatToInt", Intrinsic::FloatToInt,
                                                     Intrinsic::FloatToInt);
  library.define<int_to_float>("IntToFloat", Intrinsic::IntToFloat);
  library.define<round_float>("Maths::Round^2");

  library.define<random_up_to, random_up_to_in_ags3>("Random");
  library.define<maths_random>("Maths::Random^1");
  library.define<random_float>("Maths::RandomFloat^0");

  library.define<pi>("Maths::get_Pi");
  library.define<in_double<to_radians>>("Maths::DegreesToRadians^1");
  library.define<in_double<to_degrees>>("Maths::RadiansToDegrees^1");
  library.define<in_double<sine>>("Maths::Sin^1");
  library.define<in_double<cosine>>("Maths::Cos^1");
  library.define<in_double<::tan>>("Maths::Tan^1");
  library.define<in_double<::asin, kPositiveNan>>("Maths::ArcSin^1");
  library.define<in_double<::acos, kPositiveNan>>("Maths::ArcCos^1");
  library.define<in_double<::atan>>("Maths::ArcTan^1");
  library.define<in_doubles<::atan2>>("Maths::ArcTan2^2");
  library.define<in_double<::sinh>>("Maths::Sinh^1");
  library.define<in_double<::cosh>>("Maths::Cosh^1");
  library.define<in_double<::tanh>>("Maths::Tanh^1");
  library.define<in_double<::exp>>("Maths::Exp^1");
  library.define<in_double<::log>>("Maths::Log^1");
  library.define<in_double<::log10, kPositiveNan>>("Maths::Log10^1");
  library.define<in_doubles<::pow>>("Maths::RaiseToPower^2");
  library.define<square_root>("Maths::Sqrt^1", Intrinsic::Sqrt);
}

}  // namespace ccs
