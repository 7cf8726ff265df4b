#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "absl/types/span.h"

// What the kernel says of other processes.
namespace darkforest {

// The CPU time of all the threads that a process has had, even once it is a zombie. It is absent if
// there is no such process, as for the number of a later thread.
std::optional<absl::Duration> CpuTimeOf(pid_t process);

std::vector<pid_t> ThreadsOf(pid_t process);

// A thread also wants to run while it waits for a core or for its tracer.
enum class Activity { kAsleep, kWaitsForDisk, kWantsToRun };

// That of a process's most active thread. The kernel shows a thread that waits in vfork as it does
// one that waits for a disk, so the caller names those, and they count as asleep.
Activity ActivityOf(pid_t process, absl::Span<const pid_t> in_vfork);

// How many processes the kernel has killed for want of memory. `vmstat` is as /proc/vmstat.
int64_t KillsForMemory(const std::string& vmstat);

// The memory that processes hold, with an allowance for what the kernel holds for them. It leaves
// out the pages of files, which are either the system's, and shared, or in scratch space.
int64_t MemoryOf(absl::Span<const pid_t> processes, int most_open_files);

// The memory that a tmpfs takes, for its contents and its entries. `file` is any that is open in
// it.
int64_t MemoryOfFileSystem(int file);

}  // namespace darkforest
