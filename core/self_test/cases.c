// Runs one case.

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "self_test.h"

enum {
  kLineBytes = 64,
  kGuardBytes = 256,
  kFirstFiller = 0xA5,
  kSecondFiller = 0x5A,
  kStatusDeviceFailed = -1,
};

/// One parameter's memory on the host, between guards.
struct TestBuffer {
  void* block;
  unsigned char* elements;
  size_t bytes;
};

/// The memory of one call.
struct TestFrame {
  const struct TestCase* test;
  const struct TestFunction* function;
  int filler;  ///< In the guards, and in outputs before they are written.
  struct TestBuffer* buffers;
  struct TestCall call;
};

__attribute__((format(printf, 2, 3))) static struct TestOutcome conclude(enum TestVerdict verdict,
                                                                         const char* format, ...) {
  struct TestOutcome outcome = {verdict, ""};
  va_list values;
  va_start(values, format);
  vsnprintf(outcome.message, sizeof outcome.message, format, values);
  va_end(values);
  return outcome;
}

static const struct TestOutcome kPassed = {kTestPassed, ""};

static void repeat_values(const struct TestBuffer* buffer, const struct TestData* data,
                          size_t width) {
  const size_t period = width * (size_t)(data->value_count * data->run);
  size_t done = 0;
  for (; done < period && done < buffer->bytes; done += width) {
    const size_t position = done / width / (size_t)data->run;
    memcpy(buffer->elements + done, (const char*)data->values + (position * width), width);
  }
  for (; done < buffer->bytes; done *= 2) {
    const size_t rest = buffer->bytes - done;
    memcpy(buffer->elements + done, buffer->elements, rest < done ? rest : done);
  }
}

static bool is_on_device(const struct TestFrame* frame, int i) {
  return frame->function->device && !frame->function->parameters[i].scalar &&
         frame->test->elements[i] > 0;
}

static int load_parameter(struct TestFrame* frame, int i, const struct TestData* data) {
  const size_t width = (size_t)frame->function->parameters[i].width;
  struct TestBuffer* buffer = &frame->buffers[i];
  buffer->bytes = width * (size_t)frame->test->elements[i];
  const size_t total = buffer->bytes + (2 * kGuardBytes) + kLineBytes;
  unsigned char* block = buffer->block = malloc(total);
  if (!block) return kStatusOutOfMemory;
  memset(block, frame->filler, total);
  buffer->elements = block + kGuardBytes + (-(uintptr_t)block % kLineBytes);
  if (data->values) repeat_values(buffer, data, width);

  if (!is_on_device(frame, i)) {
    frame->call.arguments[i] = buffer->bytes > 0 ? buffer->elements : NULL;
    return kStatusOk;
  }
  const struct TestDevice* device = frame->function->device;
  void* memory = frame->call.arguments[i] = device->allocate(buffer->bytes);
  const bool loaded = memory && device->write(memory, buffer->elements, buffer->bytes);
  return loaded ? kStatusOk : kStatusOutOfMemory;
}

/// The frame must be closed, whatever this returns.
static int open_frame(struct TestFrame* frame, const struct TestCase* test,
                      const struct TestRound* round, int filler) {
  const struct TestFunction* function = test->function;
  const size_t slots = (size_t)function->parameter_count + 1;
  *frame = (struct TestFrame){.test = test, .function = function, .filler = filler};
  frame->buffers = calloc(slots, sizeof *frame->buffers);
  frame->call = (struct TestCall){.context = function->context, .sizes = test->sizes};
  frame->call.arguments = (void**)calloc(slots, sizeof(void*));
  if (!frame->buffers || !frame->call.arguments) return kStatusOutOfMemory;
  if (function->device && !function->device->open(&frame->call.queue)) return kStatusNoDevice;
  for (int i = 0; i < function->parameter_count; ++i) {
    const int status = load_parameter(frame, i, &round->data[i]);
    if (status != kStatusOk) return status;
  }
  return function->pack ? function->pack(&frame->call) : kStatusOk;
}

static void close_frame(struct TestFrame* frame) {
  if (frame->call.weights) frame->function->unpack(&frame->call);
  const bool has_slots = frame->buffers && frame->call.arguments;
  for (int i = 0; has_slots && i < frame->function->parameter_count; ++i) {
    void* memory = frame->call.arguments[i];
    if (memory && is_on_device(frame, i)) frame->function->device->release(memory);
    free(frame->buffers[i].block);
  }
  free(frame->buffers);
  free((void*)frame->call.arguments);
}

static int call_repeatedly(struct TestFrame* frame, int64_t calls) {
  int status = kStatusOk;
  while (calls-- > 0 && status == kStatusOk) status = frame->function->call(&frame->call);
  const struct TestDevice* device = frame->function->device;
  return status == kStatusOk && device && !device->finish() ? kStatusDeviceFailed : status;
}

/// Opens the frame, and leaves the results of one call in its buffers.
static int play_round(struct TestFrame* frame, const struct TestCase* test,
                      const struct TestRound* round, int filler) {
  int status = open_frame(frame, test, round, filler);
  if (status == kStatusOk) status = call_repeatedly(frame, 1);
  for (int i = 0; status == kStatusOk && i < frame->function->parameter_count; ++i) {
    if (!is_on_device(frame, i) || !frame->function->parameters[i].written) continue;
    const struct TestBuffer* buffer = &frame->buffers[i];
    if (!frame->function->device->read(frame->call.arguments[i], buffer->elements, buffer->bytes)) {
      status = kStatusDeviceFailed;
    }
  }
  return status;
}

static double half_as_double(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -magnitude : magnitude;
}

static double bits_as_double(const struct TestParameter* parameter, uint64_t bits) {
  const bool is_bfloat = parameter->encoding == kEncodedBFloat;
  if (parameter->width == 2 && !is_bfloat) return half_as_double((uint16_t)bits);
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } number = {is_bfloat ? bits << 16 : bits};
  return parameter->width == 8 ? number.wide : number.narrow;
}

static struct TestOutcome judge_float(const struct TestParameter* parameter, uint64_t bits,
                                      const struct TestSample* sample) {
  const double value = bits_as_double(parameter, bits);
  const bool is_right = value == sample->value || (isnan(value) && isnan(sample->value)) ||
                        fabs(value - sample->value) <= sample->tolerance;
  if (is_right) return kPassed;
  const int digits = parameter->width == 8 ? 17 : 9;
  return conclude(kTestFailed, "%s[%" PRId64 "] is %.*g; expected %.*g with tolerance %.3g",
                  parameter->name, sample->offset, digits, value, digits, sample->value,
                  sample->tolerance);
}

static struct TestOutcome judge_integer(const struct TestParameter* parameter, uint64_t bits,
                                        const struct TestSample* sample) {
  const uint64_t sign = (uint64_t)1 << ((8 * parameter->width) - 1);
  const uint64_t value = parameter->encoding == kEncodedSigned ? (bits ^ sign) - sign : bits;
  const uint64_t above = value - sample->integer;
  if ((double)(above < -above ? above : -above) <= sample->tolerance) return kPassed;
  return conclude(
      kTestFailed, "%s[%" PRId64 "] is %" PRId64 "; expected %" PRId64 " with tolerance %.3g",
      parameter->name, sample->offset, (int64_t)value, (int64_t)sample->integer, sample->tolerance);
}

static bool holds_filler(const struct TestFrame* frame, const unsigned char* bytes, int count) {
  for (int i = 0; i < count; ++i) {
    if (bytes[i] != frame->filler) return false;
  }
  return true;
}

static struct TestOutcome judge_parameter(const struct TestFrame* frame, int i,
                                          const struct TestData* data) {
  const struct TestParameter* parameter = &frame->function->parameters[i];
  const struct TestBuffer* buffer = &frame->buffers[i];
  if (!holds_filler(frame, buffer->elements - kGuardBytes, kGuardBytes) ||
      !holds_filler(frame, buffer->elements + buffer->bytes, kGuardBytes)) {
    return conclude(kTestFailed, "it wrote outside %s", parameter->name);
  }
  const bool is_float = parameter->encoding <= kEncodedBFloat;
  for (int taken = 0; taken < data->sample_count; ++taken) {
    const struct TestSample* sample = &data->samples[taken];
    uint64_t bits = 0;  // Every target is little-endian.
    memcpy(&bits, buffer->elements + (sample->offset * parameter->width), (size_t)parameter->width);
    const struct TestOutcome outcome =
        (is_float ? judge_float : judge_integer)(parameter, bits, sample);
    if (outcome.verdict != kTestPassed) return outcome;
  }
  return kPassed;
}

/// Looks for an element of an output that holds the filler in both frames.
static struct TestOutcome find_unwritten(const struct TestFrame* first,
                                         const struct TestFrame* second,
                                         const struct TestRound* round) {
  for (int i = 0; i < first->function->parameter_count; ++i) {
    if (round->data[i].values) continue;
    const struct TestParameter* parameter = &first->function->parameters[i];
    for (int64_t offset = 0; offset < first->test->elements[i]; ++offset) {
      const int64_t start = offset * parameter->width;
      if (holds_filler(first, first->buffers[i].elements + start, parameter->width) &&
          holds_filler(second, second->buffers[i].elements + start, parameter->width)) {
        return conclude(kTestFailed, "%s[%" PRId64 "] was not written", parameter->name, offset);
      }
    }
  }
  return kPassed;
}

static struct TestOutcome judge_status(const struct TestLibrary* library,
                                       const struct TestRound* round, int status) {
  if (status == kStatusDeviceFailed) return conclude(kTestFailed, "the device reported an error");
  if (status == kStatusOutOfRange && round->may_fail) {
    return conclude(kTestUnchecked, "the made-up data has a subscript out of range");
  }
  const bool is_the_machines = status == kStatusOutOfMemory || status == kStatusUnsupportedCpu ||
                               status == kStatusNoDevice || status == kStatusUnsupportedGpu ||
                               status == kStatusGridTooLarge;
  return conclude(is_the_machines ? kTestUnchecked : kTestFailed, "%s",
                  library->error_string(status));
}

static struct TestOutcome judge_frame(const struct TestLibrary* library,
                                      const struct TestFrame* frame,
                                      const struct TestRound* round) {
  for (int i = 0; i < frame->function->parameter_count; ++i) {
    const struct TestOutcome outcome = judge_parameter(frame, i, &round->data[i]);
    if (outcome.verdict != kTestPassed) return outcome;
  }
  if (find_unwritten(frame, frame, round).verdict == kTestPassed) return kPassed;

  // The filler may be the right value. The other filler then is not.
  struct TestFrame other;
  const int status = play_round(&other, frame->test, round, kSecondFiller);
  const struct TestOutcome outcome = status == kStatusOk ? find_unwritten(frame, &other, round)
                                                         : judge_status(library, round, status);
  close_frame(&other);
  return outcome;
}

static bool has_samples(const struct TestCase* test, const struct TestRound* round) {
  for (int i = 0; i < test->function->parameter_count; ++i) {
    if (round->data[i].sample_count > 0) return true;
  }
  return false;
}

struct TestOutcome self_test_check(const struct TestLibrary* library, const struct TestCase* test) {
  library->set_threads(test->threads);
  struct TestOutcome best = conclude(kTestUnchecked, "no valid data could be made up for it");
  for (int i = 0; i < test->round_count; ++i) {
    const struct TestRound* round = &test->rounds[i];
    struct TestFrame frame;
    const int status = play_round(&frame, test, round, kFirstFiller);
    struct TestOutcome outcome = status == kStatusOk ? judge_frame(library, &frame, round)
                                                     : judge_status(library, round, status);
    close_frame(&frame);
    if (outcome.verdict == kTestFailed) {
      return conclude(kTestFailed, "on %s, %s", round->name, outcome.message);
    }
    if (outcome.verdict == kTestPassed && !has_samples(test, round)) {
      outcome = conclude(kTestUnchecked, "it ran, but there is no reference value to compare with");
    }
    if (best.verdict != kTestPassed) best = outcome;
  }
  return best;
}

static double monotonic_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

double self_test_time(const struct TestCase* test) {
  const double kLeastBatchSeconds = 1e-3;
  const double kSecondsInAll = 0.1;
  struct TestFrame frame;
  int status = open_frame(&frame, test, &test->rounds[test->round_count - 1], kFirstFiller);
  double best = INFINITY;
  double total = 0;
  for (int64_t calls = 1; status == kStatusOk && total < kSecondsInAll;) {
    const double start = monotonic_seconds();
    status = call_repeatedly(&frame, calls);
    const double seconds = monotonic_seconds() - start;
    best = fmin(best, seconds / (double)calls);
    total += seconds;
    if (!test->function->repeatable) break;
    if (seconds < kLeastBatchSeconds) calls *= 2;
  }
  close_frame(&frame);
  return status == kStatusOk ? best : 0;
}
