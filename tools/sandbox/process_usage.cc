#include "tools/sandbox/process_usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tools/pipes/descriptor.h"

namespace darkforest {
namespace {

// A descriptor may be a socket with a full buffer.
constexpr int64_t kBytesPerDescriptor = 256 << 10;
constexpr int64_t kBytesPerFileEntry = 1 << 10;
// The kernel's record of a mapping takes about a sixteenth of a page, and a process may have
// 65,530. Counting them would be slow, so each process beyond the first few is charged the most it
// can have.
constexpr int64_t kMostMappingBytes = 16 << 20;
constexpr size_t kProcessesWithFreeMappings = 4;

std::string ThreadPath(pid_t process, pid_t thread) {
  return absl::StrCat("/proc/", process, "/task/", thread);
}

// Empty if its process has gone.
std::string ReadProcFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 16 << 10> text;
  const ssize_t size = read(file.number(), text.data(), text.size());
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

std::optional<std::vector<int>> NumbersIn(const std::string& folder) {
  DIR* const listing = opendir(folder.c_str());
  if (listing == nullptr) return std::nullopt;
  std::vector<int> numbers;
  while (const dirent* entry = readdir(listing)) {
    if (int number = 0; absl::SimpleAtoi(entry->d_name, &number)) numbers.push_back(number);
  }
  closedir(listing);
  return numbers;
}

// The kernel escapes a newline in a process's name, so no name can pass for a line.
int64_t BytesInStatus(const std::string& status, absl::string_view name) {
  const std::string label = absl::StrCat("\n", name, ":");
  const size_t place = status.find(label);
  return place == status.npos
             ? 0
             : std::strtoll(status.c_str() + place + label.size(), nullptr, 10) << 10;
}

int64_t MemoryOfProcess(pid_t process, int most_open_files, bool charge_mappings) {
  // The first thread shows nothing if it has exited before the others.
  for (const pid_t thread : ThreadsOf(process)) {
    const std::string path = ThreadPath(process, thread);
    const std::optional<std::vector<int>> files = NumbersIn(path + "/fd");
    const std::string status = ReadProcFile(path + "/status");
    const int64_t mapped = BytesInStatus(status, "VmSize");
    if (mapped == 0) continue;
    return BytesInStatus(status, "RssAnon") + BytesInStatus(status, "VmSwap") +
           BytesInStatus(status, "VmPTE") +
           kBytesPerDescriptor * (files ? std::ssize(*files) : most_open_files) +
           (charge_mappings ? std::min(mapped / 16, kMostMappingBytes) : 0);
  }
  return 0;
}

}  // namespace

std::optional<absl::Duration> CpuTimeOf(pid_t process) {
  // This is the kernel's number for the clock. clock_getcpuclockid gives the same, but at the cost
  // of a second system call.
  const auto clock = static_cast<clockid_t>(~static_cast<uint32_t>(process) << 3 | 2);
  timespec time;
  if (clock_gettime(clock, &time) != 0) return std::nullopt;
  return absl::DurationFromTimespec(time);
}

std::vector<pid_t> ThreadsOf(pid_t process) {
  return NumbersIn(absl::StrCat("/proc/", process, "/task")).value_or(std::vector<int>());
}

Activity ActivityOf(pid_t process, absl::Span<const pid_t> in_vfork) {
  const std::vector<pid_t> threads = ThreadsOf(process);
  Activity activity = Activity::kAsleep;
  for (const pid_t thread : threads) {
    const std::string stat = ReadProcFile(ThreadPath(process, thread) + "/stat");
    // The state follows the name, which is in brackets and may hold any character.
    const size_t name_end = stat.rfind(") ");
    const char state = name_end == stat.npos ? '?' : stat[name_end + 2];
    if (state == 'R' || state == 't' || (state == 'Z' && threads.size() == 1)) {
      return Activity::kWantsToRun;
    }
    if (state == 'D' && std::ranges::count(in_vfork, thread) == 0) {
      activity = Activity::kWaitsForDisk;
    }
  }
  return activity;
}

int64_t KillsForMemory(const std::string& vmstat) {
  std::ifstream counts(vmstat);
  int64_t count = 0;
  for (std::string name; counts >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

int64_t MemoryOf(absl::Span<const pid_t> processes, int most_open_files) {
  int64_t bytes = 0;
  for (size_t i = 0; i < processes.size(); ++i) {
    bytes += MemoryOfProcess(processes[i], most_open_files, i >= kProcessesWithFreeMappings);
  }
  return bytes;
}

int64_t MemoryOfFileSystem(int file) {
  struct statvfs use;
  if (fstatvfs(file, &use) != 0) return 0;
  return (use.f_blocks - use.f_bfree) * use.f_frsize +
         (use.f_files - use.f_ffree) * kBytesPerFileEntry;
}

}  // namespace darkforest
