#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>

#include "common/base/size_text.h"
#include "common/base/status.h"
#include "common/rpc/log.h"
#include "common/rpc/operations.h"
#include "common/rpc/program.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/operating/commands.h"
#include "tools/runner/first_process.h"
#include "tools/runner/runner.h"

namespace darkforest::cli {
namespace {

class RunnerCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--runner-token-file FILE", &token_file_,
              "Holds the runners' token that the registry has; or set DARKFOREST_RUNNER_TOKEN");
    AddOption(app, "--memory SIZE", &memory_,
              "For all its bots and builds, such as 8GiB; by default 3/4 of what is free");
    AddOption(app, "--ops-listen HOST:PORT", &ops_listen_,
              "Serve /healthz, /readyz and /metrics there, in plaintext");
    AddOption(app, "--log-format FORMAT", &log_format_, "How to write the log", {"text", "json"});
    return {.summary = "Build and run submitted bots, in a sandbox",
            .details =
                "It serves every season, and keeps nothing, so run as many as the load needs. If "
                "one stops, another takes its matches and no bot loses a tick. `darkforest up` "
                "includes one.",
            .examples = {"darkforest runner --registry contest.example.org:7410 "
                         "--runner-token-file runner.token"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    runner::LeaveFirstProcessToReap();
    PrepareToServe();
    SetUpLog(log_format_ == "json" ? LogFormat::kJson : LogFormat::kText);
    DF_ASSIGN_OR_RETURN(const int64_t memory, memory_.empty() ? runner::DefaultMemoryBytes()
                                                              : At("--memory", ParseSize(memory_)));
    DF_ASSIGN_OR_RETURN(const std::string token,
                        LoadToken(token_file_, "--runner-token-file", "DARKFOREST_RUNNER_TOKEN"));
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.WholeRegistry());
    Operations operations;
    operations.SetReady(false);
    DF_RETURN_IF_ERROR(operations.Start(ops_listen_));
    DF_ASSIGN_OR_RETURN(const std::unique_ptr<Sandbox> sandbox, Sandbox::Open());

    const std::stop_source signalled;
    const std::jthread watch([&](const std::stop_token& returned) {
      while (!returned.stop_requested() && !AwaitStopSignal(kRetryPause)) continue;
      signalled.request_stop();
    });
    return runner::Run(registry.With({.token = token, .stop = signalled.get_token()}), *sandbox,
                       memory, operations);
  }

  std::string token_file_;
  std::string memory_;
  std::string ops_listen_;
  std::string log_format_ = "text";
};

}  // namespace

void AddRunnerCommand(CommandList& commands) { commands.Add<RunnerCommand>("runner"); }

}  // namespace darkforest::cli
