// `libm`: another last bit from every function whose result C leaves to the library.
#include "preload.h"

#include <float.h>
#include <math.h>

// Libraries agree on short binary fractions, such as pow(2, 3), and on what is not a normal number.
#define DEFINE_SHIFT(name, Real, Bits, TAIL, SMALLEST) \
  static Real name(Real result, bool is_agreed, const char* function, const void* caller) { \
    Bits bits; \
    memcpy(&bits, &result, sizeof bits); \
    if (is_agreed || !(bits & TAIL) || !isfinite(result) || fabs(result) < SMALLEST) return result; \
    if (!differs(LIBM)) return result; \
    note_use(LIBM, function, caller); \
    bits ^= 1; \
    memcpy(&result, &bits, sizeof bits); \
    return result; \
  }
DEFINE_SHIFT(shift, double, uint64_t, 0x7ffffff, DBL_MIN)
DEFINE_SHIFT(shiftf, float, uint32_t, 0xff, FLT_MIN)

static bool is_compass_point(double angle, double epsilon) {
  return fabs(remainder(angle, M_PI_4)) <= epsilon * fabs(angle);
}

// One correctly rounded operation, or a whole power that needs no rounding.
static bool is_exact_power(double result, double base, double exponent) {
  if (exponent == 1 || exponent == 2 || exponent == 0.5 || exponent == -1) return true;
  if (exponent < 0 || exponent > 64 || exponent != (int)exponent) return false;
  long double product = 1;
  for (int count = 0; count < exponent; count++) product *= base;
  return product == result;
}

static bool is_power_of_two(double x) { return frexp(x, &(int){0}) == 0.5; }

#define WRAP(name, shift, Real, parameters, arguments, is_agreed) \
  Real name parameters { \
    const Real result = REAL(name) arguments; \
    if (!differs(LIBM)) return result; \
    return shift(result, is_agreed, #name, __builtin_return_address(0)); \
  }
#define UNARY(name, is_agreed) \
  WRAP(name, shift, double, (double x), (x), is_agreed) \
  WRAP(name##f, shiftf, float, (float x), (x), is_agreed)
#define BINARY(name, is_agreed) \
  WRAP(name, shift, double, (double x, double y), (x, y), is_agreed) \
  WRAP(name##f, shiftf, float, (float x, float y), (x, y), is_agreed)
#define COMPASS (result == x || is_compass_point(result, sizeof x == 4 ? FLT_EPSILON / 2 : DBL_EPSILON / 2))
#define WHOLE (result == floor(result) && x == floor(x) && fabs(result) < (sizeof x == 4 ? 0x1p24 : 0x1p53))

UNARY(sin, result == x) UNARY(cos, false) UNARY(tan, result == x)
UNARY(asin, COMPASS) UNARY(acos, COMPASS) UNARY(atan, COMPASS) BINARY(atan2, COMPASS)
UNARY(sinh, result == x) UNARY(cosh, false) UNARY(tanh, result == x)
UNARY(asinh, result == x) UNARY(acosh, false) UNARY(atanh, result == x)
UNARY(exp, false) UNARY(exp2, false) UNARY(exp10, WHOLE) UNARY(expm1, result == x)
UNARY(log, is_power_of_two(x)) UNARY(log2, false) UNARY(log10, false) UNARY(log1p, result == x)
UNARY(cbrt, WHOLE) UNARY(erf, false) UNARY(erfc, false) UNARY(tgamma, WHOLE) UNARY(lgamma, false)
BINARY(pow, is_exact_power(result, x, y))
BINARY(hypot, (long double)result * result == (long double)x * x + (long double)y * y)

// GCC joins a sine and a cosine of one angle into this.
#define SINCOS(name, shift, Real) \
  void name(Real x, Real* sine, Real* cosine) { \
    REAL(name)(x, sine, cosine); \
    *sine = shift(*sine, *sine == x, #name, __builtin_return_address(0)); \
    *cosine = shift(*cosine, false, #name, __builtin_return_address(0)); \
  }
SINCOS(sincos, shift, double)
SINCOS(sincosf, shiftf, float)
