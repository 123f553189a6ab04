#include "measure/allowance.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <thread>

#include "core/support/files.h"
#include "core/target/host.h"
#include "measure/memory_cap.h"
#include "tests/temp_folder.h"

namespace strop {
namespace {

using testing::ElementsAre;

constexpr int64_t kMebibyte = 1 << 20;

class AllowanceTest : public testing::Test {
 protected:
  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root_ / path).parent_path());
    write_file(root_ / path, text + "\n");
  }

  void join_version_2(const std::string& group) const {
    write("proc/self/cgroup", "0::" + group);
    write("proc/self/mountinfo",
          "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
          "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw");
  }

  Allowance read() const { return read_allowance(root_.path(), {0, 1, 2, 3, 4, 5, 6, 7}); }

  TempFolder root_;
};

TEST_F(AllowanceTest, IsTheWholeMaskWhereNothingCanBeRead) {
  EXPECT_EQ(read().threads, 8);
  EXPECT_EQ(read().cores.size(), 8);
  EXPECT_GT(read().memory_bytes, 300 * kMebibyte);
}

TEST_F(AllowanceTest, GroupsTheMaskByPhysicalCore) {
  for (const auto& [thread, siblings] :
       {std::pair(1, "1,9"), {9, "1,9"}, {10, "2,10"}, {4, "4-5"}, {5, "4-5"}}) {
    write(fmt::format("sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", thread),
          siblings);
  }
  EXPECT_THAT(read_allowance(root_.path(), {1, 4, 10, 5, 9}).cores,
              ElementsAre(ElementsAre(1, 9), ElementsAre(10), ElementsAre(4, 5)));
}

TEST_F(AllowanceTest, TakesTheTightestOfNestedLimits) {
  join_version_2("/jobs/job:7/step");
  write("sys/fs/cgroup/jobs/cpu.max", "350000 100000");
  write("sys/fs/cgroup/jobs/job:7/cpu.max", "max 100000");
  write("sys/fs/cgroup/jobs/job:7/step/cpu.max", "300000 50000");
  write("sys/fs/cgroup/jobs/other/cpu.max", "100000 100000");
  write("sys/fs/cgroup/jobs/memory.max", "max");
  write("sys/fs/cgroup/jobs/job:7/memory.max", "209715200");
  EXPECT_EQ(read().threads, 3);
  EXPECT_EQ(read().memory_bytes, 200 * kMebibyte);

  write("sys/fs/cgroup/jobs/job:7/step/memory.high", "104857600");
  EXPECT_EQ(read().memory_bytes, 100 * kMebibyte);
}

TEST_F(AllowanceTest, KeepsAQuotaBetweenOneThreadAndTheMask) {
  join_version_2("/");
  for (const auto& [quota, threads] : {std::pair("20000 100000", 1),
                                       {"6400000 100000", 8},
                                       {"100000 0", 8},
                                       {"", 8},
                                       {"plenty", 8}}) {
    write("sys/fs/cgroup/cpu.max", quota);
    EXPECT_EQ(read().threads, threads) << quota;
  }
}

TEST_F(AllowanceTest, FindsAContainersVersion1GroupsAtTheTopOfTheirMounts) {
  write("proc/self/cgroup",
        "5:cpuset:/\n4:cpu,cpuacct:/box\\x2d1/inner\n3:memory:/box\\x2d1\n0::/box\\x2d1");
  write("proc/self/mountinfo",
        "31 22 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
        "32 22 0:28 /box\\134x2d1 /cg/cpu\\040time rw - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:29 /box\\134x2d1 /cg/memory rw - cgroup cgroup rw,memory\n"
        "34 22 0:29 /elsewhere /cg/foreign rw - cgroup cgroup rw,memory");
  for (const auto& [group, quota] :
       {std::pair("cpuset", "100000"), {"cpu time", "-1"}, {"cpu time/inner", "200000"}}) {
    write(fmt::format("cg/{}/cpu.cfs_quota_us", group), quota);
    write(fmt::format("cg/{}/cpu.cfs_period_us", group), "100000");
  }
  write("cg/foreign/memory.limit_in_bytes", "4096");
  write("cg/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(read().threads, 2);
  EXPECT_EQ(read().memory_bytes, read_allowance(root_ / "nowhere", {0}).memory_bytes);

  write("cg/memory/memory.limit_in_bytes", "104857600");
  EXPECT_EQ(read().memory_bytes, 100 * kMebibyte);
}

TEST(HostAllowance, FollowsTheMaskOfTheThreadThatAsks) {
  const std::vector<int> mask = host_cores();
  std::jthread([&] {
    confine_thread({mask.back()});
    EXPECT_THAT(host_allowance().cores, ElementsAre(ElementsAre(mask.back())));
    EXPECT_EQ(host_allowance().threads, 1);
  }).join();
  EXPECT_EQ(host_cores(), mask);
}

TEST(MemoryCap, KeepsAllTheCompilersTogetherWithinTheMemory) {
  for (const int64_t mebibytes : {300, 2'000, 16'000, 1'000'000}) {
    const Allowance allowance{.threads = 64, .memory_bytes = mebibytes * kMebibyte};
    const int compilers = affordable_compilers(allowance);
    EXPECT_GE(compilers, 1);
    EXPECT_EQ(compilers == 64, mebibytes == 1'000'000);
    EXPECT_LT(compilers * compiler_cap(allowance, compilers), allowance.memory_bytes);
  }
}

}  // namespace
}  // namespace strop
