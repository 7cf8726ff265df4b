#include "common/rpc/command_line.h"

#include <algorithm>
#include <concepts>
#include <cstdlib>
#include <limits>
#include <utility>

#include "CLI/CLI.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/base/time_text.h"
#include "common/rpc/log.h"
#include "common/rpc/program.h"

namespace darkforest {
namespace {

// Each of these returns what is wrong with `word`, or "", as CLI11's checks do.
std::string ReadWord(const std::string& word, absl::Duration& span) {
  const absl::StatusOr<absl::Duration> parsed = ParseSpan(word);
  if (!parsed.ok()) return std::string(SentenceOf(parsed.status()));
  span = *parsed;
  return "";
}

template <std::integral Number>
std::string ReadWord(const std::string& word, Number& number) {
  if (absl::SimpleAtoi(word, &number)) return "";
  return absl::StrCat("\"", Printable(word), "\" is not a whole number from ",
                      std::numeric_limits<Number>::min(), " to ",
                      std::numeric_limits<Number>::max());
}

template <typename Value>
std::string ReadWord(const std::string& word, std::optional<Value>& value) {
  return ReadWord(word, value.emplace());
}

template <typename Value>
CLI::Option* Declare(CLI::App& app, const std::string& name, Value& value) {
  if constexpr (std::same_as<Value, bool>) {
    return app.add_flag(name, value);
  } else if constexpr (std::same_as<Value, std::string>) {
    return app.add_option(name, value)->capture_default_str();
  } else if constexpr (std::same_as<Value, std::vector<std::string>>) {
    return app.add_option(name, value);
  } else {
    CLI::Option* option = app.add_option(name);
    if constexpr (std::integral<Value>) {
      if (value != 0) option->default_str(std::to_string(value));
    } else if constexpr (std::same_as<Value, absl::Duration>) {
      if (value != absl::ZeroDuration() && value != absl::InfiniteDuration()) {
        option->default_str(FormatSpan(value));
      }
    }
    return option->check([&value](const std::string& word) { return ReadWord(word, value); });
  }
}

}  // namespace

CLI::Option* AddOption(CLI::App& app, const std::string& spelling, OptionTarget target,
                       const std::string& help, const std::vector<std::string>& choices) {
  const std::pair<std::string, std::string> words = absl::StrSplit(spelling, ' ');
  CLI::Option* option =
      std::visit([&](auto* value) { return Declare(app, words.first, *value); }, target)
          ->type_name(words.second);
  if (choices.empty()) return option->description(help);
  const std::string listed = absl::StrJoin(choices, ", ");
  return option->description(help + ": " + listed)->check([=](const std::string& word) {
    if (std::ranges::count(choices, word) > 0) return std::string();
    return absl::StrCat("\"", Printable(word), "\" is not one of ", listed);
  });
}

void AddServingOptions(CLI::App& app, ListenOptions& options) {
  AddOption(app, "--tls-cert FILE", &options.tls_cert,
            "A PEM certificate chain, read again when it changes");
  AddOption(app, "--tls-key FILE", &options.tls_key, "Its PEM key");
  AddOption(app, "--plaintext", &options.plaintext, "Allow listening beyond loopback without TLS");
  AddOption(
      app, "--trusted-proxy NETWORKS", &options.trusted_proxies,
      "Addresses or networks, such as 10.0.0.0/8,::1, whose X-Forwarded-For is believed and whose "
      "own calls have no limit");
  AddOption(app, "--ops-listen HOST:PORT", &options.ops_listen,
            "Where to serve /healthz, /readyz and /metrics");
}

void AddVulnerableGrpcFlag(CLI::App& app, ListenOptions& options) {
  AddOption(app, "--allow-vulnerable-grpc", &options.allow_vulnerable_grpc,
            "Allow listening beyond loopback even if this build's gRPC has published advisories");
}

int RunServerProgram(int argc, char** argv, const ServerProgram& program) {
  CLI::App app(program.description, program.name);
  ListenOptions& options = *program.listen;
  program.add_own_options(app);
  AddOption(app, "--listen HOST:PORT", &options.listen, "Where to listen; port 0 picks a free one");
  AddOption(app, "--advertise HOST[:PORT]", &options.advertise, "How players reach this server");
  AddServingOptions(app, options);
  AddVulnerableGrpcFlag(app, options);
  std::string log_format = "text";
  AddOption(app, "--log-format FORMAT", &log_format, "How to write the log, which goes to stderr")
      ->check(CLI::IsMember({"text", "json"}));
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

}  // namespace darkforest
