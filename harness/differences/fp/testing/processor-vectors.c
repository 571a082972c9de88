// Writes what an x86-64 processor with FMA computes, for the emulated unit to be checked against.
//
//   cc -O1 -mfma -ffp-contract=off processor-vectors.c -lm
//   ./a.out edges        every pair of edge values
//   ./a.out SEED COUNT   random operands, most of them aimed at an edge
//
// A vector is 37 doubles: operation, 1 for a float or 0 for a double, three operands, and the
// result in each of the 32 modes. After a change, record the committed vectors again:
//
//   (./a.out edges; ./a.out 0 2000) |
//     node -e 'process.stdout.write(zlib.brotliCompressSync(fs.readFileSync(0)))' > ../fixtures/processor-vectors.br
#include <float.h>
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ADD, SUB, MUL, DIV, SQRT, MUL_ADD, LESS, ROUND, WIDEN, OPERATIONS };
enum { EXTENDED = 1, FMA = 2, TOWARD_ZERO = 4, DAZ = 8, FTZ = 16, MODES = 32 };
#define LENGTH(array) (sizeof(array) / sizeof *(array))

// Operands and results are volatile so that all arithmetic stays between the two MXCSR writes.
#define COMPUTE(type, squareRoot, fuse)                                               \
  volatile type x = a, y = b, z = c, result = 0;                                      \
  volatile double wide = a;                                                           \
  const unsigned plain = _mm_getcsr();                                                \
  _mm_setcsr(plain | (mode & TOWARD_ZERO ? _MM_ROUND_TOWARD_ZERO : 0) |               \
             (mode & DAZ ? _MM_DENORMALS_ZERO_ON : 0) |                               \
             (mode & FTZ ? _MM_FLUSH_ZERO_ON : 0));                                   \
  switch (operation) {                                                                \
    case ADD: result = x + y; break;                                                  \
    case SUB: result = x - y; break;                                                  \
    case MUL: result = x * y; break;                                                  \
    case DIV: result = x / y; break;                                                  \
    case SQRT: result = squareRoot(x); break;                                         \
    case MUL_ADD: result = mode & FMA ? fuse(x, y, z) : x * y + z; break;             \
    case LESS: result = x < y; break;                                                 \
    case ROUND: result = wide; break;                                                 \
    case WIDEN: wide = x; break;                                                      \
  }                                                                                   \
  _mm_setcsr(plain);                                                                  \
  return operation == WIDEN ? wide : result;

static double onFloats(int operation, double a, double b, double c, int mode) {
  COMPUTE(float, sqrtf, fmaf)
}

static double onDoubles(int operation, double a, double b, double c, int mode) {
  COMPUTE(double, sqrt, fma)
}

static double atWidth(int isFloat, double value) { return isFloat ? (float)value : value; }

static void emit(int operation, int isFloat, double a, double b, double c) {
  const int converts = operation == ROUND || operation == WIDEN;
  if (converts && !isFloat) return;
  double vector[5 + MODES] = {operation, isFloat, operation == ROUND ? a : atWidth(isFloat, a),
                              atWidth(isFloat, b), atWidth(isFloat, c)};
  for (int mode = 0; mode < MODES; mode++) {
    const int inFloats = isFloat && (converts || !(mode & EXTENDED));
    vector[5 + mode] =
        (inFloats ? onFloats : onDoubles)(operation, vector[2], vector[3], vector[4], mode);
  }
  fwrite(vector, sizeof vector, 1, stdout);
}

static void emitEdges(int isFloat) {
  const double least = isFloat ? FLT_MIN : DBL_MIN, most = isFloat ? FLT_MAX : DBL_MAX;
  const double epsilon = isFloat ? FLT_EPSILON : DBL_EPSILON, tiny = least * epsilon;
  const double magnitudes[] = {
      0, tiny, least / 2, least - tiny, least, least + tiny, 2 * least - tiny, least / epsilon,
      sqrt(least), epsilon / 2, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, 3, most, INFINITY, NAN};
  for (size_t i = 0; i < 2 * LENGTH(magnitudes); i++) {
    const double a = i % 2 ? -magnitudes[i / 2] : magnitudes[i / 2];
    emit(SQRT, isFloat, a, 0, 0);
    emit(WIDEN, isFloat, a, 0, 0);
    for (int quarters = -4; quarters <= 4; quarters++) {
      emit(ROUND, isFloat, a * (1 + quarters * epsilon / 4), 0, 0);
    }
    for (size_t j = 0; j < 2 * LENGTH(magnitudes); j++) {
      const double b = j % 2 ? -magnitudes[j / 2] : magnitudes[j / 2];
      for (int operation = ADD; operation <= DIV; operation++) emit(operation, isFloat, a, b, 0);
      emit(LESS, isFloat, a, b, 0);
      const double addends[] = {-0.0, tiny, -least, -a * b, -INFINITY};
      if (j % 2) continue;
      for (size_t k = 0; k < LENGTH(addends); k++) emit(MUL_ADD, isFloat, a, b, addends[k]);
    }
  }
}

static uint64_t state;

// SplitMix64.
static uint64_t below(uint64_t limit) {
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return (mixed ^ mixed >> 31) % limit;
}

// Half have short significands, which make ties and exact results common.
static double withExponent(int isFloat, int exponent) {
  const int full = isFloat ? 23 : 52, bits = below(2) ? full : (int)below(full);
  const double magnitude = ldexp((1ull << bits) + below(1ull << bits), exponent - bits);
  return atWidth(isFloat, below(2) ? -magnitude : magnitude);
}

static double anyValue(int isFloat) {
  const int most = isFloat ? 127 : 1023, precision = isFloat ? 24 : 53;
  switch (below(5)) {
    case 0: return withExponent(isFloat, below(2 * most + precision) - most - precision + 1);
    case 1: return withExponent(isFloat, below(2 * precision + 8) - most - precision);
    case 2: return withExponent(isFloat, below(8) - 4 - most / 2);
    default: return withExponent(isFloat, below(2 * precision) - precision);
  }
}

static double nudged(int isFloat, double value) {
  const double toward = below(2) ? INFINITY : -INFINITY;
  for (int steps = below(3); steps > 0; steps--) {
    value = isFloat ? nextafterf(value, toward) : nextafter(value, toward);
  }
  return value;
}

static void emitRandom(void) {
  const int operation = below(OPERATIONS), isFloat = operation >= ROUND || below(2);
  const double least = isFloat ? FLT_MIN : DBL_MIN;
  const double targets[] = {least, -least, isFloat ? FLT_MAX : DBL_MAX, 0, anyValue(isFloat)};
  const double target = targets[below(LENGTH(targets))];
  double a = anyValue(isFloat), b = anyValue(isFloat), c = anyValue(isFloat);
  if (below(3)) {
    switch (operation) {
      case ADD: b = nudged(isFloat, target - a); break;
      case SUB: case LESS: b = nudged(isFloat, a - target); break;
      case MUL: b = nudged(isFloat, target / a); break;
      case DIV: a = nudged(isFloat, target * b); break;
      case SQRT: a = nudged(isFloat, a * a); break;
      case MUL_ADD:
        if (below(2)) b = nudged(isFloat, target / a);
        if (below(4)) c = nudged(isFloat, target - a * b);
        break;
      case ROUND: a = nudged(0, target * (1 + ((int)below(9) - 4) * (double)FLT_EPSILON / 4)); break;
    }
  } else if (operation == ROUND) {
    a *= withExponent(0, 0);
  }
  emit(operation, isFloat, a, b, c);
}

int main(int count, char **arguments) {
  if (count == 2 && strcmp(arguments[1], "edges") == 0) {
    emitEdges(1);
    emitEdges(0);
  } else if (count == 3) {
    state = strtoull(arguments[1], NULL, 10);
    for (long left = atol(arguments[2]); left > 0; left--) emitRandom();
  } else {
    fprintf(stderr, "Usage: %s edges | SEED COUNT\n", arguments[0]);
    return 2;
  }
}
