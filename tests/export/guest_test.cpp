// What an export does to the process that it is loaded into, as C programs see it.

#include "tests/export/export_fixture.h"

namespace strop {
namespace {

constexpr const char* kPreamble = R"(
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include "k.h"

enum { kRows = 8, kColumns = 5000 };
typedef int Mirror(const float*, float*, int64_t, int64_t);

static bool is_right(Mirror* mirror) {
  float x[kRows * kColumns], y[kRows * kColumns] = {0};
  for (int i = 0; i < kRows * kColumns; ++i) x[i] = i % kColumns;
  bool right = mirror(x, y, kRows, kColumns) == 0;
  for (int i = 0; i < kRows * kColumns; ++i) right &= y[i] == 2 * (kColumns - 1);
  return right;
}

static int count_threads(void) {
  int count = -2;
  DIR* tasks = opendir("/proc/self/task");
  while (readdir(tasks)) ++count;
  closedir(tasks);
  return count;
}

/* A host's pool that runs the shares backward on its caller, and adds up how many there were. */
static void run_backward(void* total, void (*share)(void*, int), void* job, int count) {
  *(atomic_int*)total += count;
  while (count > 0) share(job, --count);
}
)";

/// Each thread needs scratch memory for a row.
LibraryKernel mirror() {
  return {.program = program_of(R"(def mirror(float(R,C) X) -> (Y) {
                                     T(r,c) = 2 * X(r,c)
                                     Y(r,c) = T(r,c) + T(r,C - 1 - c) where c in 0:C
                                   })"),
          .fallback = steps_of("Y: parallel r\nT: compute_at Y r")};
}

class Guest : public ExportTest {
 protected:
  Guest() { export_as("k", {mirror()}); }

  std::string run(const std::string& source, const std::string& link = "dist/lib/libk.so") const {
    write_file(path("main.c"), kPreamble + source);
    return shell(STROP_CC " -O1 -Idist/include main.c " + link +
                 " && LD_LIBRARY_PATH=dist/lib timeout 60 ./a.out");
  }
};

TEST_F(Guest, StartsNoThreadUntilItIsCalledAndThenSleepsWhenIdle) {
  EXPECT_EQ(run(R"(
    int main(void) {
      k_set_threads(4);
      printf("%d ", count_threads());
      printf("%d ", is_right(k_mirror));
      usleep(100000);
      const clock_t before = clock();
      usleep(200000);
      printf("%d %d", count_threads(), clock() - before < CLOCKS_PER_SEC / 100);
    })"),
            "1 1 4 1");
}

TEST_F(Guest, AllocatesNothingOnceWarm) {
  EXPECT_EQ(run(R"(
    void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_memalign(size_t, size_t);
    static atomic_int allocations;
    void* malloc(size_t bytes) { return ++allocations, __libc_malloc(bytes); }
    void* calloc(size_t count, size_t each) { return ++allocations, __libc_calloc(count, each); }
    void* aligned_alloc(size_t unit, size_t bytes) {
      return ++allocations, __libc_memalign(unit, bytes);
    }
    static int allocations_in(int calls) {
      const int before = allocations;
      while (calls-- > 0) if (!is_right(k_mirror)) abort();
      return allocations - before;
    }
    int main(void) {
      k_set_threads(1);
      const int cold = allocations_in(1), warm = allocations_in(200);
      k_set_threads(2);
      allocations_in(1);
      /* The worker is cold until it gets to a share before its caller does. */
      const int with_worker = allocations_in(200);
      printf("%d %d %d", cold > 0, warm, with_worker <= cold);
    })"),
            "1 0 1");
}

TEST_F(Guest, RunsOnTheHostsPoolAndStartsNoThreadUntilThatIsTakenAway) {
  EXPECT_EQ(run(R"(
    int main(void) {
      atomic_int shares = 0;
      k_set_thread_pool(run_backward, &shares);
      for (int threads = 1; threads < 12; threads += 2) {
        k_set_threads(threads);
        if (!is_right(k_mirror)) return 1;
        printf("%d ", atomic_exchange(&shares, 0));
      }
      printf("threads %d ", count_threads());
      k_set_thread_pool(NULL, NULL);
      k_set_threads(3);
      if (!is_right(k_mirror)) return 1;
      printf("then %d %d", shares, count_threads());
    })"),
            "0 3 5 7 8 8 threads 1 then 0 3");
}

TEST_F(Guest, LetsTheHostsThreadsOutliveIt) {
  EXPECT_EQ(run(R"(
    static pthread_barrier_t both;
    static void (*posted)(void*, int), *posted_job;
    static void* help(void* unused) {
      while (pthread_barrier_wait(&both), posted) posted(posted_job, 1), pthread_barrier_wait(&both);
      return NULL;
    }
    static void run_on_two(void* unused, void (*share)(void*, int), void* job, int count) {
      posted = share, posted_job = job;
      pthread_barrier_wait(&both);
      share(job, 0);
      pthread_barrier_wait(&both);
    }
    int main(void) {
      pthread_t helper;
      pthread_barrier_init(&both, NULL, 2);
      pthread_create(&helper, NULL, help, NULL);
      void* library = dlopen("libk.so", RTLD_NOW);
      ((__typeof__(k_set_threads)*)dlsym(library, "k_set_threads"))(2);
      ((__typeof__(k_set_thread_pool)*)dlsym(library, "k_set_thread_pool"))(run_on_two, NULL);
      printf("%d ", is_right((Mirror*)dlsym(library, "k_mirror")));
      printf("%d %d", count_threads(), posted != NULL);
      dlclose(library);
      posted = NULL;
      pthread_barrier_wait(&both);
      return pthread_join(helper, NULL);
    })",
                ""),
            "1 2 1");
}

#ifdef __x86_64__
TEST_F(Guest, NeedsNoHelpersOfACompilerForHalvesOrWideProductsOnTheBaseline) {
  export_as("k",
            {{program_of("def round(float(N) X) -> (Y) { Y(i) = float(float16(X(i))) }")},
             {program_of(R"(def square(fixed64_32(N) X) -> (Y, Q) {
                              Y(i) = fixed64_32(X(i) * X(i))
                              Q(i) = fixed64_32(X(i) / (X(i) + X(i)))
                            })")}},
            "cpu:sse2");
  EXPECT_EQ(shell("nm -Dj --undefined-only dist/lib/libk.so | sed /@GLIBC_/d"), "");
  EXPECT_EQ(run(R"(
    int main(void) {
      void* library = dlopen("libk.so", RTLD_NOW);
      float x = 2049.5f, y = 0;
      int64_t raw = (int64_t)2001 << 31, square = 0, half = 0;
      ((__typeof__(k_round)*)dlsym(library, "k_round"))(&x, &y, 1);
      ((__typeof__(k_square)*)dlsym(library, "k_square"))(&raw, &square, &half, 1);
      printf("%g %.2f %g", y, square / 0x1p32, half / 0x1p32);
    })",
                ""),
            "2050 1001000.25 0.5");
}
#endif

TEST_F(Guest, ReturnsTheErrorOfAnyShareOnTheHostsPool) {
  export_as("k",
            {{.program = program_of("def pick(float(V) T, int32(N) I) -> (Y) { Y(n) = T(I(n)) }"),
              .fallback = steps_of("Y: parallel n")}});
  EXPECT_EQ(run(R"(
    int main(void) {
      atomic_int shares = 0;
      k_set_thread_pool(run_backward, &shares);
      k_set_threads(3);
      for (int bad = 0; bad < 4; ++bad) {
        float table = 7, y[3];
        int32_t rows[4] = {0};
        rows[bad] = 1;
        printf("%d ", k_pick(&table, rows, y, 1, 3));
      }
    })"),
            "6 6 6 0 ");
}

TEST_F(Guest, ServesCallersAndForksWhileThePoolChanges) {
  EXPECT_EQ(run(R"(
    static atomic_int shares, wrong, done;
    static void* call(void* unused) {
      while (!done) wrong += !is_right(k_mirror);
      return NULL;
    }
    static void* change(void* unused) {
      for (int i = 0; !done; ++i) {
        k_set_thread_pool(i % 2 ? run_backward : NULL, i % 2 ? &shares : NULL);
        k_set_threads(2 + i % 3);
        usleep(50);
      }
      return NULL;
    }
    int main(void) {
      pthread_t threads[4];
      for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, i ? call : change, NULL);
      for (int forks = 0; forks < 20 || shares == 0; ++forks) {
        int status = -1;
        if (fork() == 0) k_set_thread_pool(NULL, NULL), _exit(!is_right(k_mirror));
        wait(&status);
        wrong += status != 0;
      }
      done = 1;
      for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
      printf("%d", wrong);
    })"),
            "0");
}

TEST_F(Guest, KeepsItsSettingsFromAnotherLibraryOfEitherKind) {
  export_as("other", {mirror()});
  for (const char* libraries : {"dist/lib/*.so", "dist/lib/*.a -lm"}) {
    EXPECT_EQ(run(R"(
      #include "other.h"
      int main(void) {
        atomic_int shares = 0;
        k_set_threads(5);
        k_set_thread_pool(run_backward, &shares);
        other_set_threads(3);
        if (!is_right(k_mirror) || !is_right(other_mirror)) return 1;
        printf("%d %d", shares, count_threads());
      })",
                  libraries),
              "5 3");
  }
}

TEST_F(Guest, GivesBackItsMemoryEachTimeItIsUnloaded) {
  EXPECT_EQ(run(R"(
    static long held(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }
    static long load_and_unload(void) {
      void* library = dlopen("libk.so", RTLD_NOW);
      ((void (*)(int))dlsym(library, "k_set_threads"))(1);
      if (!is_right((Mirror*)dlsym(library, "k_mirror"))) abort();
      const long loaded = held();
      dlclose(library);
      return loaded - held();
    }
    int main(void) {
      const long row = kColumns * sizeof(float), freed = load_and_unload(), before = held();
      for (int i = 0; i < 20; ++i) load_and_unload();
      const long leaked = held() - before;
      printf("%d %d %d", freed >= row, leaked < row, !dlopen("libk.so", RTLD_NOW | RTLD_NOLOAD));
    })",
                ""),
            "1 1 1");
}

TEST_F(Guest, UsesNoMoreThreadsThanItsQuotaByDefault) {
  shell(R"(mkdir -p root/proc/self root/cg/pod && cd root && echo 0::/pod >proc/self/cgroup &&
           echo '30 22 0:26 / /cg rw - cgroup2 cgroup2 rw' >proc/self/mountinfo)");
  EXPECT_EQ(run(R"(
    /* The library sees six cores, and the files under `root`. */
    int sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t* cores) {
      CPU_ZERO(cores);
      for (int core = 0; core < 6; ++core) CPU_SET(core, cores);
      return 0;
    }
    FILE* fopen(const char* path, const char* mode) {
      char inside[999];
      snprintf(inside, sizeof inside, "root%s", path);
      return ((FILE* (*)(const char*, const char*))dlsym(RTLD_NEXT, "fopen"))(inside, mode);
    }
    int main(void) {
      const char* quotas[] = {"350000 100000", "max 100000", "900000 100000", "5000 100000"};
      atomic_int shares = 0;
      k_set_thread_pool(run_backward, &shares);
      for (int i = 0; i < 5; ++i) {
        FILE* file = fopen("/cg/pod/cpu.max", "w");
        fputs(quotas[i % 4], file);
        fclose(file);
        if (i > 0) k_set_threads(i < 4 ? 0 : 7);
        if (!is_right(k_mirror)) return 1;
        printf("%d ", atomic_exchange(&shares, 0));
      }
    })"),
            "3 6 6 0 7 ");
}

}  // namespace
}  // namespace strop
