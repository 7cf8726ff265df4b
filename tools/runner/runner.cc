#include "tools/runner/runner.h"

#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "common/base/bytes.h"
#include "common/base/size_text.h"
#include "common/rpc/log.h"
#include "common/system/entropy.h"
#include "tools/runner/check_pool.h"
#include "tools/runner/machine.h"
#include "tools/runner/match_loop.h"
#include "tools/runner/runner_metrics.h"

namespace darkforest::runner {

int64_t DefaultMemoryBytes() { return UsableMemory() / 4 * 3; }

absl::Status Run(const RegistryClient& registry, Sandbox& sandbox, int64_t memory_bytes,
                 Operations& operations) {
  const std::stop_token& stop = registry.options().stop;
  v1::AwaitWorkRequest request;
  request.set_runner_id(ToHex(AsView(SystemSeed()).substr(0, 16)));
  std::string languages;
  for (const v1::Language& language : sandbox.Languages()) {
    absl::StrAppend(&languages, " ", language.name());
    *request.add_languages() = language;
  }
  RunnerMetrics metrics{operations.metrics()};
  CheckPool checks(registry, sandbox, request.runner_id(), memory_bytes, metrics);
  MatchLoop matches(
      registry, sandbox, memory_bytes, [&checks] { return checks.reserved_bytes(); }, metrics);

  bool was_answered = false;
  absl::Status last = absl::UnknownError("");
  while (!stop.stop_requested()) {
    checks.Describe(request);
    const std::vector<std::string> hosts = matches.addresses();
    request.mutable_hosts()->Assign(hosts.begin(), hosts.end());
    // With no room for a check it waits here instead, so as to ask again as soon as one ends.
    request.set_wait_ms(request.wants_check() ? 1000 : 0);
    absl::StatusOr<v1::AwaitWorkResponse> work = registry.AwaitWork(request);
    if (stop.stop_requested()) break;
    operations.SetReady(work.ok());
    const bool changed = std::exchange(last, work.status()).code() != work.status().code();
    if (!work.ok()) {
      if (!was_answered && IsFinalRefusal(work.status())) return work.status();
      if (changed) LogWarning("trying again after ", work.status().message());
      SleepUnlessStopped(kRetryPause, stop);
      continue;
    }
    was_answered = true;
    if (changed) {
      LogInfo("running bots for ", registry.address(), " in ", RoughSize(memory_bytes),
              " of memory; languages:", languages);
    }
    for (const std::string& host : work->hosts()) matches.Connect(host);
    if (work->has_check()) {
      checks.Start(std::move(*work->mutable_check()));
    } else if (!request.wants_check() || matches.addresses() != hosts) {
      // The pause also keeps a match service that cannot be reached from being tried at once.
      checks.AwaitAnEnd(kRetryPause);
    }
  }
  return absl::OkStatus();
}

}  // namespace darkforest::runner
