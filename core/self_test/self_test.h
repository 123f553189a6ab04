// Checks and times the functions of an exported library, which tables describe. It is C99 and needs
// libc and libm alone: each export holds a copy of these sources, and Strop runs them to verify
// one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Those of a library's codes that need not mean a fault.
enum TestStatus {
  kStatusOk = 0,
  kStatusOutOfMemory = 4,
  kStatusUnsupportedCpu = 5,
  kStatusOutOfRange = 6,
  kStatusNoDevice = 7,
  kStatusUnsupportedGpu = 8,
  kStatusGridTooLarge = 9,
};

enum TestEncoding { kEncodedFloat, kEncodedBFloat, kEncodedSigned, kEncodedUnsigned };

struct TestParameter {
  const char* name;
  enum TestEncoding encoding;
  int width;  ///< Of an element, in bytes.
  bool scalar;
  bool written;
};

/// A GPU. Each `bool` tells whether it worked.
struct TestDevice {
  bool (*open)(void** queue);
  void* (*allocate)(size_t bytes);
  void (*release)(void* memory);
  bool (*write)(void* memory, const void* from, size_t bytes);
  bool (*read)(void* memory, void* to, size_t bytes);
  bool (*finish)(void);
};

extern const struct TestDevice kTestCuda;
extern const struct TestDevice kTestOpenCl;

/// What a function is called with.
struct TestCall {
  const void* context;  ///< The function's.
  void** arguments;     ///< For each parameter, its memory. A scalar's is the host's.
  const int64_t* sizes;
  void* weights;
  void* queue;
};

struct TestFunction {
  const char* name;
  const struct TestParameter* parameters;
  int parameter_count;
  bool repeatable;                  ///< Whether it may be called again on what it wrote.
  const struct TestDevice* device;  ///< Null for the processor.
  int (*call)(struct TestCall* call);
  int (*pack)(struct TestCall* call);  ///< Sets the weights. Null if there are none.
  void (*unpack)(struct TestCall* call);
  const void* context;
};

/// What one element of an output must be.
struct TestSample {
  int64_t offset;
  double value;  ///< Of a float.
  double tolerance;
  uint64_t integer;  ///< Of any other type, extended to 64 bits.
};

/// One parameter's part in a round. If it is read, element i is `values[i / run % value_count]`.
struct TestData {
  const void* values;
  int value_count;
  int64_t run;
  const struct TestSample* samples;
  int sample_count;
};

/// One call, on one kind of data.
struct TestRound {
  const char* name;
  bool may_fail;                ///< Whether a subscript may rightly be out of range.
  const struct TestData* data;  ///< By parameter.
};

struct TestCase {
  const struct TestFunction* function;
  const char* shape;
  const int64_t* sizes;
  const int64_t* elements;  ///< By parameter.
  int threads;
  double tuned_seconds;  ///< Zero if it was not tuned.
  const struct TestRound* rounds;
  int round_count;
};

struct TestLibrary {
  void (*set_threads)(int count);
  const char* (*error_string)(int status);
};

enum TestVerdict { kTestPassed, kTestUnchecked, kTestFailed };

struct TestOutcome {
  enum TestVerdict verdict;
  char message[256];  ///< Why it did not pass.
};

/// Calls the function on each round's data, with the case's threads. It must give the samples,
/// write all of its outputs, and write nothing beside its tensors.
struct TestOutcome self_test_check(const struct TestLibrary* library, const struct TestCase* test);

/// The best time of one call, over a tenth of a second of them. Zero if one failed.
double self_test_time(const struct TestCase* test);

/// The program: checks and times the cases, and prints a line for each.
int self_test_main(const struct TestLibrary* library, const struct TestCase* cases, int case_count,
                   int argc, char** argv);

#ifdef __cplusplus
}
#endif
