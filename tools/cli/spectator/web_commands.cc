#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/rpc/log.h"
#include "common/rpc/program.h"
#include "common/system/files.h"
#include "darkforest/v1/web.pb.h"
#include "services/match/replay/replay.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/spectator/commands.h"
#include "tools/web/web_server.h"

namespace darkforest::cli {
namespace {

void Announce(const Context& context, const web::Server& server, absl::string_view what) {
  v1::WebAddress address;
  address.set_url(server.url());
  context.Print(address, absl::StrCat(what, " is at ", server.url(), " until you press Ctrl-C."));
}

// Failure is ignored, since the user can still open the address that was printed.
void OpenInBrowser(std::string url) {
  std::string program = "xdg-open";
  char* const arguments[] = {program.data(), url.data(), nullptr};
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // The browser must outlive Ctrl-C, and must not inherit our blocked signals.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  // The browser's own output would clutter the terminal.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnp(nullptr, program.c_str(), &files, &attributes, arguments, environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
}

class WebCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--listen HOST:PORT", &options_.listen.listen, "Where to serve the page");
    AddOption(app, "--public-registry HOST:PORT", &options_.public_registry,
              "The registry's address for bots, if it is not the one called here");
    AddOption(app, "--log-format FORMAT", &log_format_, "How to log", {"text", "json"});
    AddServingOptions(app, options_.listen);
    return {.summary = "Serve the web page for spectators and human players",
            .details =
                "It has no token and keeps nothing, so any number may run. Name its address to "
                "the registry with --trusted-proxy, so that each viewer has their own limits.",
            .examples = {"darkforest web",
                         "darkforest web --registry contest.example.org:7410 --listen 0.0.0.0:443 "
                         "--tls-cert cert.pem --tls-key key.pem"},
            .reach = Reach::kStranger};
  }

  absl::Status Run(Context& context) override {
    PrepareToServe();
    SetUpLog(log_format_ == "json" ? LogFormat::kJson : LogFormat::kText);
    options_.registry_is_plaintext = FromEnvironment("DARKFOREST_PLAINTEXT") == "1";
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Stranger());
    DF_ASSIGN_OR_RETURN(const std::unique_ptr<web::Server> server, web::Start(options_, registry));
    LogInfo("listening on ", server->address());
    Announce(context, *server, "The page");
    AwaitStopSignal();
    return absl::OkStatus();
  }

  web::Options options_ = {.listen = {.listen = "127.0.0.1:7412"}};
  std::string log_format_ = "text";
};

class ReplayOpenCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "The replay")->required();
    AddOption(app, "--port N", &port_, "The port on loopback; 0 picks a free one");
    AddOption(app, "--no-browser", &no_browser_, "Only print the address");
    return {.summary = "Watch a replay in the browser, with no server running",
            .examples = {"darkforest replay open final.replay"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const std::string file, ReadFile(file_, kMostReplayBytes));
    PrepareToServe();
    const auto server = web::StartWithReplay({.listen = absl::StrCat("127.0.0.1:", port_)}, file);
    DF_RETURN_IF_ERROR(server.status());
    Announce(context, **server, "The replay");
    if (!no_browser_) OpenInBrowser((*server)->url());
    AwaitStopSignal();
    return absl::OkStatus();
  }

  std::string file_;
  uint32_t port_ = 0;
  bool no_browser_ = false;
};

}  // namespace

void AddWebCommands(CommandList& commands) {
  commands.Add<WebCommand>("web");
  commands.Add<ReplayOpenCommand>("replay open");
}

}  // namespace darkforest::cli
