#include "plan.h"

#include <stdbool.h>
#include <string.h>

#include "abi.h"

struct Evaluator {
  const struct StropPlan* plan;
  const int64_t* sizes;
  const int64_t* next;
  bool overflowed;
};

/// As floor_div. The divisor of an index is never negative.
static int64_t quotient(int64_t a, int64_t b) { return b <= 0 ? 0 : (a / b) - (a % b < 0); }

static int64_t remainder_of(int64_t a, int64_t b) {
  return b <= 0 ? 0 : (a % b) + (a % b < 0 ? b : 0);
}

static int64_t evaluate_next(struct Evaluator* evaluator) {
  const int64_t operation = *evaluator->next++;
  if (operation == STROP_CONSTANT) return *evaluator->next++;
  if (operation == STROP_SIZE) return evaluator->sizes[*evaluator->next++];

  const int64_t a = evaluate_next(evaluator);
  const int64_t b = evaluate_next(evaluator);
  int64_t result = 0;
  switch (operation) {
    case STROP_SUM: evaluator->overflowed |= __builtin_add_overflow(a, b, &result); return result;
    case STROP_PRODUCT:
      evaluator->overflowed |= __builtin_mul_overflow(a, b, &result);
      return result;
    case STROP_QUOTIENT: return quotient(a, b);
    case STROP_REMAINDER: return remainder_of(a, b);
    case STROP_MIN: return a < b ? a : b;
    default: return a < b ? b : a;
  }
}

static int64_t evaluate(struct Evaluator* evaluator, struct StropPart formula) {
  evaluator->next = strop_part(evaluator->plan, formula);
  return evaluate_next(evaluator);
}

static bool runs(struct Evaluator* evaluator, const struct StropLaunch* launch, int64_t* grid) {
  if (evaluate(evaluator, launch->condition) < 0) return false;
  for (int axis = 0; axis < 3; ++axis) {
    grid[axis] = evaluate(evaluator, launch->grid[axis]);
    if (grid[axis] <= 0) return false;
  }
  return true;
}

static void measure_arguments(struct Evaluator* evaluator, const struct StropLaunch* launch,
                              int64_t* bytes) {
  const struct StropOperand* operands = strop_part(evaluator->plan, evaluator->plan->operands);
  const int64_t* arguments = strop_part(evaluator->plan, launch->arguments);
  for (int64_t i = 0; i < launch->arguments.count; ++i) {
    bytes[arguments[i]] = evaluate(evaluator, operands[arguments[i]].bytes);
  }
}

int strop_settle_plan(const struct StropPlan* plan, const int64_t* sizes, int64_t (*grids)[3],
                      int64_t* bytes) {
  struct Evaluator evaluator = {.plan = plan, .sizes = sizes};
  if (evaluate(&evaluator, plan->requirement) < 0) {
    return evaluator.overflowed ? STROP_BAD_SIZE : STROP_SIZE_MISMATCH;
  }
  memset(bytes, 0, plan->operands.count * sizeof *bytes);
  const struct StropLaunch* launches = strop_part(plan, plan->launches);
  bool fits = true;
  for (int64_t i = 0; i < plan->launches.count; ++i) {
    if (!runs(&evaluator, &launches[i], grids[i])) {
      grids[i][0] = 0;
      continue;
    }
    for (int axis = 0; axis < 3; ++axis) fits &= grids[i][axis] <= plan->most_grid[axis];
    measure_arguments(&evaluator, &launches[i], bytes);
  }
  if (evaluator.overflowed) return STROP_BAD_SIZE;
  return fits ? STROP_OK : STROP_GRID_TOO_LARGE;
}
