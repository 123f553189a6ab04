// The object of a GPU kernel: its device code, and tables that say how to launch it for any sizes.
// It is one block of memory that begins with a StropPlan, and holds offsets and no pointers, so it
// can be sent to a worker or put in a library as it is.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Where an array lies, in bytes from the plan's start. It is aligned to 8, and a zero follows it.
struct StropPart {
  int64_t offset;
  int64_t count;
};

/// A formula in the sizes is an array of int64 in prefix order. The first two operators are
/// followed by a number, and the others by two formulas.
enum StropOperator {
  STROP_CONSTANT,
  STROP_SIZE,
  STROP_SUM,
  STROP_PRODUCT,
  STROP_QUOTIENT,
  STROP_REMAINDER,
  STROP_MIN,
  STROP_MAX,
};

enum StropOperandKind {
  STROP_TENSOR_OPERAND,
  STROP_SCALAR_OPERAND,
  STROP_SIZE_OPERAND,
  STROP_CONSTANT_OPERAND,
  STROP_TEMPORARY_OPERAND,
  STROP_FAULT_OPERAND,  ///< An int32 in device memory: the StropStatus of the launches.
};

/// Something that launches take as an argument.
struct StropOperand {
  int64_t kind;
  int64_t position;           ///< Among the caller's arguments or sizes, if it is one of them.
  struct StropPart bytes;     ///< A formula.
  struct StropPart contents;  ///< Of a constant.
};

struct StropLaunch {
  struct StropPart symbol;
  struct StropPart condition;  ///< A formula. The launch is skipped if it is negative.
  struct StropPart grid[3];    ///< Formulas.
  int64_t block[3];
  int64_t shared_bytes;
  struct StropPart arguments;  ///< Positions in `operands`, as int64.
};

enum StropPlanFormat { STROP_CUDA_PLAN = 0x61647563, STROP_OPENCL_PLAN = 0x6c636f };

struct StropPlan {
  int64_t format;
  int64_t argument_count;
  int64_t size_count;
  int64_t most_grid[3];
  struct StropPart requirement;  ///< A formula. The sizes are refused if it is negative.
  struct StropPart operands;
  struct StropPart launches;  ///< In the order in which they run.
  struct StropPart binary;    ///< A cubin, or nothing.
  struct StropPart source;    ///< PTX, or OpenCL C.
};

static inline const void* strop_part(const struct StropPlan* plan, struct StropPart part) {
  return (const char*)plan + part.offset;
}

/// Works out a call before any of it runs: each launch's grid, which starts with 0 if it is
/// skipped, and each operand's bytes, which are 0 if no launch takes it. Returns a StropStatus.
int strop_settle_plan(const struct StropPlan* plan, const int64_t* sizes, int64_t (*grids)[3],
                      int64_t* bytes);

#ifdef __cplusplus
}
#endif
