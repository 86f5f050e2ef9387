// Numbers. Angles are in radians.

#ifdef SCRIPT_EXT_AGS4
#module ags
#endif

enum RoundDirection {
  eRoundDown = 0,
  eRoundNearest = 1,  // Halves go away from zero.
#ifdef SCRIPT_API_v400
  eRoundUp = 2,
  eRoundTowardsZero = 3,
  eRoundAwayFromZero = 4
#else
  eRoundUp = 2
#endif
};

// A value that does not fit gives -2147483648.
import int FloatToInt(float value, RoundDirection direction = eRoundDown);
import float IntToFloat(int value);
// From 0 to max, both included.
import int Random(int max);

builtin struct Maths {
  readonly import static attribute float Pi;

  import static float Sin(float radians);
  import static float Cos(float radians);
  import static float Tan(float radians);
  import static float ArcSin(float value);
  import static float ArcCos(float value);
  import static float ArcTan(float value);
  import static float ArcTan2(float y, float x);
  import static float Sinh(float radians);
  import static float Cosh(float radians);
  import static float Tanh(float radians);
  import static float DegreesToRadians(float degrees);
  import static float RadiansToDegrees(float radians);

  import static float Exp(float x);
  import static float Log(float x);
  import static float Log10(float x);
  import static float RaiseToPower(float base, float exponent);
  // A negative value is an error.
  import static float Sqrt(float value);

#ifdef SCRIPT_API_v400
  import static float Round(float value, RoundDirection direction);
  // From 0 to limit - 1. The limit is at most 32768.
  import static int Random(int limit);
  // At least 0.0, and less than 1.0.
  import static float RandomFloat();
#endif
};
