// The command line and the report.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "self_test.h"

enum { kExitPassed = 0, kExitFailed = 1, kExitUnchecked = 2 };

struct TestOptions {
  bool timed;
  int threads;
};

static bool parse_options(int argc, char** argv, struct TestOptions* options) {
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], "--check") == 0) {
      options->timed = false;
    } else if (strcmp(argv[i], "--threads") == 0 && i + 1 < argc) {
      char* end = NULL;
      const long threads = strtol(argv[++i], &end, 10);
      if (*end != '\0' || threads < 1 || threads > INT16_MAX) return false;
      options->threads = (int)threads;
    } else {
      return false;
    }
  }
  return true;
}

static void print_seconds(double seconds) {
  if (seconds < 1e-3) {
    printf("%.3g us", 1e6 * seconds);
  } else if (seconds < 1) {
    printf("%.3g ms", 1e3 * seconds);
  } else {
    printf("%.3g s", seconds);
  }
}

static void print_times(const struct TestCase* test) {
  const double seconds = self_test_time(test);
  if (seconds == 0) return;
  printf(", in ");
  print_seconds(seconds);
  if (test->tuned_seconds == 0) return;
  printf(" (tuned: ");
  print_seconds(test->tuned_seconds);
  if (!test->function->device)
    printf(" on %d thread%s", test->threads, test->threads == 1 ? "" : "s");
  printf(")");
}

int self_test_main(const struct TestLibrary* library, const struct TestCase* cases, int case_count,
                   int argc, char** argv) {
  struct TestOptions options = {.timed = true};
  if (!parse_options(argc, argv, &options)) {
    fprintf(stderr,
            "usage: %s [--check] [--threads N]\n"
            "  --check      only check the answers\n"
            "  --threads N  time on N threads (default: the library's)\n",
            argv[0]);
    return kExitUnchecked;
  }
  int counts[kTestFailed + 1] = {0};
  for (const struct TestCase* test = cases; test < cases + case_count; ++test) {
    printf("%s%s%s: ", test->function->name, *test->shape ? " " : "", test->shape);
    fflush(stdout);  // A crash then shows which it was.
    const struct TestOutcome outcome = self_test_check(library, test);
    ++counts[outcome.verdict];
    if (outcome.verdict != kTestPassed) {
      printf("%s: %s\n", outcome.verdict == kTestFailed ? "FAILED" : "unchecked", outcome.message);
      continue;
    }
    printf("right");
    library->set_threads(options.threads);
    if (options.timed) print_times(test);
    printf("\n");
  }
  printf("%d right, %d failed, %d unchecked\n", counts[kTestPassed], counts[kTestFailed],
         counts[kTestUnchecked]);
  if (counts[kTestFailed] > 0) return kExitFailed;
  return counts[kTestPassed] > 0 ? kExitPassed : kExitUnchecked;
}
