#pragma once

#include <sys/types.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/pipes/descriptor.h"
#include "tools/pipes/supervisor.h"
#include "tools/sandbox/bubblewrap.h"
#include "tools/sandbox/confinement.h"

namespace darkforest {

inline constexpr absl::Duration kPatrolPeriod = absl::Milliseconds(25);
// Two patrols. It is how much sleep is counted each time that a command is found asleep.
inline constexpr absl::Duration kSleepSample = absl::Milliseconds(50);

// One command in a sandbox. Any thread may call.
//
// A thread of ours traces every process in it, which does the work of a cgroup without the right
// to make one. That thread learns of each fork, reads each process's clock before it is reaped, can
// hold them all still, and takes them along when it dies. It sees no system calls, so it sleeps
// through an ordinary tick.
class ConfinedCommand : public Supervisor {
 public:
  enum class Breach { kNone, kCpu, kMemory };

  // `recipe` must outlive it.
  ConfinedCommand(const SandboxRecipe& recipe, std::shared_ptr<const v1::BotFiles> files,
                  const Confinement& limits);
  ~ConfinedCommand() override;

  // The job's folder and grace are ignored, and it inherits no variable.
  absl::Status Start(const Supervision& job) override;
  // Kills it.
  void Dismiss() override;
  std::optional<int> ExitStatus(bool wait) override;

  // The CPU time of all the processes that it has had. It is killed if it is over a limit.
  absl::Duration Measure();
  void LimitCpu(absl::Duration total);
  Breach breach() const { return breach_; }
  // As last measured, with the files that it was given.
  int64_t memory_bytes() const { return memory_bytes_; }

  // While it is frozen none of its threads runs.
  void SetFrozen(bool frozen);

  // From each call with true, `alarm` becomes readable once for each kSleepSample that passes.
  void SetAwaited(bool awaited) { patrols_awaited_ = awaited ? 0 : -1; }
  int alarm() const { return alarm_.number(); }
  void RingAlarm();
  // Whether the alarm rang, which this silences. Usually it makes no system call.
  bool TakeAlarm();
  // Whether none of its threads wants to run just now. A wait for the disk is seldom its own
  // doing, so only one such answer in ten is true, which still bounds a wait that is.
  bool Asleep();

  // To be called every kPatrolPeriod.
  void OnPatrol();

  // Once it has ended: OK if the command itself ran, and otherwise why this machine failed.
  absl::Status start_status() const;
  // Once it has run and ended, as CollectBuiltFiles.
  absl::StatusOr<v1::BotFiles> CollectFiles() const;

 private:
  absl::Status Trace(const Supervision& job);
  void OnStop(pid_t thread, int code);
  void OnExit(pid_t thread);
  absl::Status Furnish(pid_t shell);
  void KillAll();

  const SandboxRecipe& recipe_;
  const std::shared_ptr<const v1::BotFiles> files_;
  const Confinement limits_;
  const Descriptor alarm_;
  std::atomic<bool> alarm_rang_ = false;
  // Negative while it is not awaited.
  std::atomic<int> patrols_awaited_ = -1;
  std::atomic<Breach> breach_ = Breach::kNone;
  std::atomic<int64_t> memory_bytes_ = 0;

  // The tracer sets these two before `running_`.
  Descriptor folder_;
  int64_t furnished_bytes_ = 0;

  // A process is reaped only after it has left these lists, so their numbers are safe to signal.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  pid_t bubblewrap_ = 0;
  // Bubblewrap's own processes, which are not charged.
  std::vector<pid_t> helpers_;
  std::vector<pid_t> processes_;
  // The threads that wait in vfork.
  std::vector<pid_t> in_vfork_;
  int64_t disk_waits_ = 0;
  // Whether the command itself has begun.
  bool running_ = false;
  bool frozen_ = false;
  bool dismissed_ = false;
  bool ended_ = false;
  int exit_status_ = 127;
  absl::Status start_status_;
  absl::Duration cpu_of_the_dead_;
  absl::Duration cpu_limit_ = absl::InfiniteDuration();
  absl::Duration weighed_at_cpu_ = -absl::InfiniteDuration();
  std::thread tracer_;
};

}  // namespace darkforest
