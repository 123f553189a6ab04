#include "core/export/file_set.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "core/export/stand_in.h"
#include "core/support/files.h"
#include "tests/temp_folder.h"

namespace strop {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class FileSet : public testing::Test {
 protected:
  FileSet() {
    write("old");
    fs::create_directory(dist_ / "mine");
    write_file(dist_ / "mine/notes", "mine");
  }

  void write(const std::string& version) const {
    replace_files(dist_, {{"lib/a", version}, {"b", version}});
  }

  std::string versions() const { return read_file(dist_ / "lib/a") + read_file(dist_ / "b"); }

  /// Beside the directory too.
  std::set<std::string> all_files() const {
    std::set<std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) {
      if (!entry.is_directory()) files.insert(entry.path().lexically_relative(root_));
    }
    return files;
  }

  ino_t inode(const std::string& path) const {
    struct stat status{};
    EXPECT_EQ(stat((dist_ / path).c_str(), &status), 0);
    return status.st_ino;
  }

  TempFolder folder_;
  fs::path root_ = fs::canonical(folder_.path());
  fs::path dist_ = root_ / "dist";
};

TEST_F(FileSet, KeepsTheSameDirectoriesAndOtherFilesAndLeavesNothingBehind) {
  const auto inodes = [&] { return std::vector{inode("."), inode("lib"), inode("mine/notes")}; };
  const std::vector<ino_t> before = inodes();
  write("new");
  EXPECT_EQ(versions(), "newnew");
  EXPECT_EQ(inodes(), before);
  EXPECT_THAT(all_files(), ElementsAre("dist/b", "dist/lib/a", "dist/mine/notes"));
}

TEST_F(FileSet, FollowsALinkToAFolderElsewhere) {
  fs::rename(dist_ / "lib", root_ / "elsewhere");
  fs::create_directory_symlink("../elsewhere", dist_ / "lib");
  write("new");
  EXPECT_EQ(versions(), "newnew");
  EXPECT_THAT(all_files(), ElementsAre("dist/b", "dist/mine/notes", "elsewhere/a"));
}

TEST_F(FileSet, TakesTurnsWithAnotherWriter) {
  for (int round = 0; round < 10; ++round) {
    {
      const std::jthread other([&] { write("x"); });
      write("y");
    }
    EXPECT_THAT(versions(), testing::AnyOf("xx", "yy"));
  }
  EXPECT_EQ(all_files().size(), 3);
}

TEST_F(FileSet, ShowsOneVersionWhereverItsWriterIsStoppedOrKilled) {
  const pid_t writer = fork();
  ASSERT_GE(writer, 0);
  if (writer == 0) {
    for (int i = 0;; ++i) write(std::to_string(i % 10));
  }
  std::set<std::string> seen;
  for (int stop = 0; stop < 500 || seen.size() < 3; ++stop) {
    kill(writer, SIGCONT);
    usleep(stop % 100);
    kill(writer, SIGSTOP);
    int status = 0;
    waitpid(writer, &status, WUNTRACED);
    ASSERT_TRUE(WIFSTOPPED(status));
    seen.insert(read_file(dist_ / "b"));
    EXPECT_EQ(read_file(dist_ / "lib/a"), read_file(dist_ / "b"));
  }
  kill(writer, SIGKILL);
  waitpid(writer, nullptr, 0);
  write("new");
  EXPECT_EQ(versions() + read_file(dist_ / "mine/notes"), "newnewmine");
}

TEST_F(FileSet, KeepsWhatOthersWriteIntoAStandIn) {
  {
    const StandIn stand_in(dist_, {{dist_ / "b", dist_ / "mine/notes"}});
    EXPECT_EQ(versions(), "oldmine");
    fs::create_directory(dist_ / "late");
    write_file(dist_ / "late/comer", "late");
    write_file(dist_ / "mine/notes", "edited");
  }
  EXPECT_EQ(versions(), "oldold");
  EXPECT_EQ(read_file(dist_ / "mine/notes"), "edited");
  EXPECT_THAT(all_files(),
              ElementsAre("dist/b", "dist/late/comer", "dist/lib/a", "dist/mine/notes"));
}

TEST_F(FileSet, KeepsBothOfTwoFilesThatOthersMadeUnderOneName) {
  const fs::path beside = root_ / (".dist." + std::to_string(getpid()) + ".swap");
  {
    const StandIn stand_in(dist_, {});
    for (const std::string name : {"mine/notes", "log"}) {
      write_file(dist_ / name, "in the stand-in");
      write_file(beside / name, "in the directory");
    }
  }
  for (const std::string name : {"mine/notes", "log"}) {
    EXPECT_EQ(read_file(dist_ / name), "in the directory");
    EXPECT_EQ(read_file(beside / name), "in the stand-in");
  }
  EXPECT_EQ(all_files().size(), 6);
}

TEST_F(FileSet, NeverHidesTheWorkingDirectory) {
  const fs::path earlier = fs::current_path();
  for (const fs::path& folder : {dist_, dist_ / "mine"}) {
    fs::current_path(folder);
    const StandIn stand_in(dist_, {});
    EXPECT_EQ(fs::current_path(), folder);
  }
  fs::current_path(earlier);
}

}  // namespace
}  // namespace strop
