#include "common/serving/program.h"

#include <csignal>
#include <cstdlib>
#include <thread>

#include "CLI/CLI.hpp"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "common/core/status.h"
#include "common/core/token.h"
#include "common/serving/log.h"
#include "common/system/files.h"
#include "common/system/open_files.h"

namespace darkforest {
namespace {

// A process must be gone within 5 s of a signal. This leaves the kernel 1 s to close its sockets.
constexpr absl::Duration kStopWithin = absl::Seconds(4);

absl::Notification& StopAsked() {
  static auto* const asked = new absl::Notification();
  return *asked;
}

// Ends the process kStopWithin after a signal. It neither logs nor waits for another thread, so a
// silent database, a start that is still under way or a full stderr cannot delay it.
void KeepStopDeadline(sigset_t stop_signals) {
  int received = 0;
  sigwait(&stop_signals, &received);
  StopAsked().Notify();
  absl::SleepFor(kStopWithin);
  std::_Exit(EXIT_SUCCESS);
}

CLI::Option* Declare(CLI::App& app, const std::string& name, bool& value) {
  return app.add_flag(name, value);
}

CLI::Option* Declare(CLI::App& app, const std::string& name, std::string& value) {
  return app.add_option(name, value)->capture_default_str();
}

CLI::Option* Declare(CLI::App& app, const std::string& name, std::vector<std::string>& values) {
  return app.add_option(name, values);
}

void AddFlags(CLI::App& app, const std::vector<Flag>& flags) {
  for (const Flag& flag : flags) {
    const std::pair<std::string, std::string> words = absl::StrSplit(flag.spelling, ' ');
    std::visit([&](auto* value) { return Declare(app, words.first, *value); }, flag.value)
        ->type_name(words.second)
        ->description(flag.help)
        ->envname(flag.variable);
  }
}

std::vector<Flag> AddressFlags(ListenOptions& options) {
  return {{"--listen HOST:PORT", &options.listen, "Where to listen; port 0 picks a free one"},
          {"--advertise HOST[:PORT]", &options.advertise, "How players reach this server"}};
}

}  // namespace

std::vector<Flag> ServingFlags(ListenOptions& options) {
  return {
      {"--tls-cert FILE", &options.tls_cert, "A PEM certificate chain, read again when it changes"},
      {"--tls-key FILE", &options.tls_key, "Its PEM key"},
      {"--plaintext", &options.plaintext, "Allow listening beyond loopback without TLS"},
      {"--trusted-proxy NETWORKS", &options.trusted_proxies,
       "Addresses or networks, such as 10.0.0.0/8,::1, whose X-Forwarded-For is believed and whose "
       "own calls have no limit"},
      {"--ops-listen HOST:PORT", &options.ops_listen,
       "Where to serve /healthz, /readyz and /metrics"},
  };
}

Flag VulnerableGrpcFlag(ListenOptions& options) {
  return {"--allow-vulnerable-grpc", &options.allow_vulnerable_grpc,
          "Allow listening beyond loopback even if this build's gRPC has published advisories"};
}

int RunServerProgram(int argc, char** argv, const ServerProgram& program) {
  CLI::App app(program.description, program.name);
  AddFlags(app, program.flags);
  AddFlags(app, AddressFlags(*program.listen));
  AddFlags(app, ServingFlags(*program.listen));
  AddFlags(app, {VulnerableGrpcFlag(*program.listen)});
  std::string log_format = "text";
  app.add_option("--log-format", log_format, "How to write the log, which goes to stderr")
      ->type_name("FORMAT")
      ->check(CLI::IsMember({"text", "json"}))
      ->capture_default_str();
  app.set_version_flag(
      "--version", absl::StrCat(program.name, " " DARKFOREST_VERSION ", on gRPC ", GrpcVersion()));
  CLI11_PARSE(app, argc, argv);

  SetUpLog(log_format == "json" ? LogFormat::kJson : LogFormat::kText);
  PrepareToServe();
  absl::StatusOr<std::shared_ptr<void>> service = program.start();
  if (!service.ok()) {
    LogError(service.status().message());
    return EXIT_FAILURE;
  }
  AwaitStopSignal();
  LogInfo("stopping");
  service->reset();
  LogInfo("stopped");
  return EXIT_SUCCESS;
}

void PrepareToServe() {
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // gRPC's own log is not in our format, and any peer can make it write a line.
  setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);
  RaiseOpenFileLimit();
  std::thread(KeepStopDeadline, stop_signals).detach();
}

bool AwaitStopSignal(absl::Duration timeout) {
  return StopAsked().WaitForNotificationWithTimeout(timeout);
}

absl::StatusOr<std::string> LoadToken(const std::string& file, const std::string& flag,
                                      const std::string& variable) {
  if (!file.empty()) return ReadTokenFile(file);
  const char* value = std::getenv(variable.c_str());
  if (value == nullptr) {
    return Refusal(absl::StatusCode::kInvalidArgument, "missing_token", "give ", flag, " or set ",
                   variable, "; `openssl rand -hex 32` makes a token");
  }
  std::string token(absl::StripAsciiWhitespace(value));
  DF_RETURN_IF_ERROR(At(variable, HashToken(token).status()));
  return token;
}

}  // namespace darkforest
