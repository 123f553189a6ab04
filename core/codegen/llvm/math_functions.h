// The built-ins that are written out as formulas. docs/math.md has their measured errors.
//
// Polynomials are minimax fits by Sollya's `fpminimax`, with coefficients of the type in which they
// are evaluated and any leading 1 held fixed. Each gives its interval and the error of the fit,
// which is relative unless it says otherwise.
#pragma once

#include "core/codegen/llvm/math_term.h"

namespace strop::math {

// math_exact.cpp, for float32 and float64.
Term rint(const Term& x);
Term floor(const Term& x);
Term ceil(const Term& x);
Term trunc(const Term& x);
Term round(const Term& x);
Term sign(const Term& x);
Term tf32(const Term& x);

// math_exponentials.cpp, for float32.
Term exp(const Term& x);
Term exp2(const Term& x);
Term expm1(const Term& x);
Term tanh(const Term& x);
Term erf(const Term& x);

// math_logarithms.cpp, for float32.
Term log(const Term& x);
Term log2(const Term& x);
Term log10(const Term& x);
Term log1p(const Term& x);
Term exp10(const Term& x);
Term pow(const Term& x, const Term& y);

// math_trigonometry.cpp, for float32.
Term sin(const Term& x);
Term cos(const Term& x);
Term tan(const Term& x);

/// An integer below 2^22 in magnitude, in two forms.
struct Whole {
  Term value;  ///< As a float.
  Term bits;   ///< Its lowest 22 bits are those of the integer plus the bias.
};

/// The integer nearest to `x * factor`. It takes no rounding or converting instruction.
Whole nearest_whole(const Term& x, double factor, int bias = 0);

}  // namespace strop::math
