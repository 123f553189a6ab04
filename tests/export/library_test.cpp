// Uses an export as its users do: with compilers, build systems and the files on disk.

#include <map>
#include <nlohmann/json.hpp>

#include "core/codegen/llvm/link.h"
#include "core/ir/serialize.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kCaller = R"(
#include <stdio.h>
#include "k.h"
int main(void) {
  const float a[] = {1, 2, 3, 4}, b[] = {5, 6};
  float c[2];
  k_set_threads(2);
  if (k_matmul(a, b, c, 2, 2, 1) != K_OK) return 1;
  printf("%g %g", c[0], c[1]);
  return k_matmul(a, b, NULL, 2, 2, 1) != K_NULL_POINTER;
}
)";

LibraryKernel copy_named(const std::string& name) {
  return {program_of("def " + name + "(float(N) X) -> (Y) { Y(i) = X(i) }")};
}

auto refuses(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

class Library : public ExportTest {
 protected:
  std::map<std::string, std::string> exported_files() const {
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path("dist"))) {
      if (entry.is_regular_file()) files[entry.path()] = read_file(entry.path());
    }
    return files;
  }
};

TEST_F(Library, LinksThroughPkgConfigAfterItIsMoved) {
  export_as("k", {parallel_matmul()});
  write_file(path("main.c"), kCaller);
  EXPECT_EQ(shell("mv dist moved && export PKG_CONFIG_PATH=moved/lib/pkgconfig && " STROP_CC
                  " main.c $(pkg-config --cflags --libs k) && LD_LIBRARY_PATH=moved/lib ./a.out"),
            "17 39");
}

TEST_F(Library, LinksIntoAFullyStaticProgram) {
  export_as("k", {parallel_matmul()});
  write_file(path("main.c"), kCaller);
  EXPECT_EQ(shell(STROP_CC " -static main.c -Idist/include dist/lib/libk.a -lm && ./a.out"),
            "17 39");
}

TEST_F(Library, LinksThroughCMakeInBothKinds) {
  export_as("k", {parallel_matmul()});
  write_file(path("main.c"), kCaller);
  write_file(path("CMakeLists.txt"), R"(
    cmake_minimum_required(VERSION 3.16)
    project(user C)
    find_package(k REQUIRED)
    find_package(k REQUIRED)
    foreach(kind k k_static)
      add_executable(${kind} main.c)
      target_link_libraries(${kind} k::${kind})
    endforeach())");
  shell("CC=" STROP_CC " " STROP_CMAKE " -G Ninja -B build -DCMAKE_PREFIX_PATH=$PWD/dist");
  shell(STROP_CMAKE " --build build");
  EXPECT_EQ(shell("build/k && rm -r dist && build/k_static"), "17 3917 39");
}

TEST_F(Library, SharesAProcessWithAnotherOfEitherKind) {
  export_as("k", {parallel_matmul()});
  export_as("strop", {parallel_matmul(), copy_named("threads")});
  write_file(path("main.c"), R"(
    #include "k.h"
    #include "strop.h"
    int main(void) {
      float x[] = {3, 4}, y[2], z[2];
      return k_matmul(x, x, y, 2, 1, 1) || strop_matmul(y, x, z, 2, 1, 1) ||
             strop_threads(z, x, 2) || x[1] != 36;
    })");
  for (const std::string libraries : {"dist/lib/*.a -lm", "dist/lib/*.so"}) {
    EXPECT_EQ(shell(STROP_CC " main.c -Idist/include " + libraries +
                    " && LD_LIBRARY_PATH=dist/lib ./a.out"),
              "");
  }
}

TEST_F(Library, ShowsItsOwnFunctionsAndNeedsLibcAndLibmAlone) {
  export_as("k", {{program_of("def f(float(N) X) -> (Y) { Y(i) = tgamma(X(i)) }")}});
  EXPECT_EQ(shell("nm -Dj --defined-only dist/lib/libk.so"),
            "k_error_string\nk_f\nk_set_thread_pool\nk_set_threads\n");
  EXPECT_EQ(shell("nm -gj --defined-only dist/lib/libk.a | sed '/^k_/d; /^$/d'"), "");
  EXPECT_EQ(shell("objdump -p dist/lib/libk.so | sed -n 's/ *NEEDED *//p'"),
            "libm.so.6\nlibc.so.6\n");
  EXPECT_EQ(shell("nm -Dj --undefined-only dist/lib/libk.so | sed /@GLIBC_/d"), "");
}

TEST_F(Library, IsNotLinkedWithASymbolThatNothingDefines) {
  write_file(path("stray.c"), "void __truncsfbf2(void); void f(void) { __truncsfbf2(); }");
  shell(STROP_CC " -fPIC -c stray.c");
  const std::vector<ObjectFile> objects{{"stray.o", read_file(path("stray.o"))}};
  EXPECT_THAT([&] { link_shared_library(objects, "libstray.so", parse_target("cpu", 1).isa); },
              ThrowsMessage<Error>(HasSubstr("undefined symbol: __truncsfbf2")));
  EXPECT_NO_THROW(export_as("k", {copy_named("copy")}));
}

TEST_F(Library, HasAHeaderThatKeywordsAndMacrosCannotBreak) {
  export_as("k", {{program_of(R"(
      def f(float(I,errno) class, int32 register, bool NULL) -> (new) {
        new(i,j) = NULL ? class(i,j) * register : 0.0
      })")}});
  write_file(path("main.c"), R"(#include <complex.h>
    #include <errno.h>
    #include "k.h"
    #include "k.h"
    int (*f)(const float*, int32_t, bool, float*, int64_t, int64_t) = k_f;
)");
  const std::string strict = " -Wall -Wextra -pedantic -Werror -fsyntax-only -Idist/include main.c";
  EXPECT_EQ(shell(STROP_CC " -std=c99" + strict), "");
  EXPECT_EQ(shell(STROP_CXX " -xc++ -std=c++11" + strict), "");
}

TEST_F(Library, RecordsWhatItWasMadeFrom) {
  const LibraryKernel source = parallel_matmul();
  export_as("k", {source});
  const auto kernel = nlohmann::json::parse(read_file(path("dist/manifest.json")))["kernels"][0];
  EXPECT_EQ(kernel["function"], "k_matmul");
  EXPECT_EQ(kernel["program"], serialize(source.program));
  EXPECT_EQ(kernel["variants"], nlohmann::json::parse(R"([{
      "sizes": {"M": 4, "K": 3, "N": 5}, "threads": 2, "seconds": 0.25,
      "device": "a \"test\" device", "schedule": ["schedule 1", "C: parallel n"]}])"));
}

TEST_F(Library, RefusesNamesThatCCannotHaveAndWritesNothing) {
  for (const char* name : {"", "my-kernels", "2fast", "../up"}) {
    EXPECT_THAT([&] { export_as(name, {copy_named("f")}); }, refuses("letters, digits"));
  }
  for (const char* name : {"set_threads", "set_thread_pool", "error_string", "OK"}) {
    EXPECT_THAT([&] { export_as("K", {copy_named(name)}); }, refuses("rename the kernel"));
  }
  EXPECT_THAT([&] { export_as("k", {copy_named("f"), copy_named("f")}); }, refuses("two kernels"));
  EXPECT_THAT([&] { export_as("pthread", {copy_named("create")}); }, refuses("the C library"));
  EXPECT_THAT([&] { export_as("k", {}); }, refuses("at least one kernel"));
  EXPECT_FALSE(fs::exists(path("dist")));
}

TEST_F(Library, IsTheSameBytesWhenExportedAgainAndKeepsOtherFiles) {
  export_as("k", {parallel_matmul()});
  write_file(path("dist/lib/mine.txt"), "mine");
  const auto before = exported_files();
  export_as("k", {parallel_matmul()});
  EXPECT_TRUE(exported_files() == before);
}

TEST_F(Library, StaysIntactWhenALaterExportFails) {
  export_as("k", {parallel_matmul()});
  fs::remove_all(path("dist/lib/pkgconfig"));
  write_file(path("dist/lib/pkgconfig"), "in the way");
  const auto before = exported_files();

  LibraryKernel illegal = parallel_matmul();
  illegal.variants[0].steps = steps_of("C: parallel k");
  EXPECT_THROW(export_as("k", {illegal}), InputError);
  EXPECT_THAT([&] { export_as("k", {copy_named("f")}); }, refuses("cannot make the directory"));
  EXPECT_TRUE(exported_files() == before);
}

TEST_F(Library, DoesNotReplaceAFileThatItDidNotWrite) {
  for (const std::string file :
       {"manifest.json", "include/k.h", "lib/libk.so", "lib/libk.a", "lib/cmake/k/kConfig.cmake",
        "lib/pkgconfig/k.pc", "test/k_test.c"}) {
    const fs::path mine = path("dist/" + file);
    fs::create_directories(mine.parent_path());
    write_file(mine, "mine");
    EXPECT_THAT([&] { export_as("k", {copy_named("f")}); }, refuses(file + " is not Strop's"));
    EXPECT_EQ(exported_files().size(), 1);
    EXPECT_EQ(read_file(mine), "mine");
    fs::remove(mine);
  }
}

TEST_F(Library, RepairsAnExportThatWasDamaged) {
  export_as("k", {copy_named("f")});
  const auto whole = exported_files();
  fs::resize_file(path("dist/lib/libk.so"), 10);
  export_as("k", {copy_named("f")});
  fs::remove(path("dist/include/k.h"));
  export_as("k", {copy_named("f")});
  EXPECT_TRUE(exported_files() == whole);
}

}  // namespace
}  // namespace strop
