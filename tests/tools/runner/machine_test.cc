#include "tools/runner/machine.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace darkforest::runner {
namespace {

// A folder stands in for the machine's /proc and /sys.
class MachineTest : public testing::Test {
 protected:
  MachineTest() { Put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"); }
  ~MachineTest() override { std::filesystem::remove_all(root_); }

  void Put(const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text;
  }

  const std::filesystem::path root_ = absl::StrCat(testing::TempDir(), "machine", getpid());
};

TEST_F(MachineTest, WithoutALimitItHasWhatIsFree) {
  Put("proc/self/cgroup", "0::/\n");
  Put("sys/fs/cgroup/memory.max", "max\n");
  EXPECT_EQ(UsableMemory(root_), 8000 << 10);
}

TEST_F(MachineTest, ALimitOnACgroupAboveItCounts) {
  Put("proc/self/cgroup", "0::/pod/runner\n");
  Put("sys/fs/cgroup/pod/memory.max", "5000\n");
  Put("sys/fs/cgroup/pod/runner/memory.max", "7000\n");
  EXPECT_EQ(UsableMemory(root_), 5000);
}

TEST_F(MachineTest, AContainerSeesItsLimitAtTheTopOfTheOldKindOfCgroup) {
  Put("proc/self/cgroup", "5:pids:/docker/1\n4:memory:/docker/1\n0::/\n");
  Put("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
  EXPECT_EQ(UsableMemory(root_), 6000);
}

}  // namespace
}  // namespace darkforest::runner
