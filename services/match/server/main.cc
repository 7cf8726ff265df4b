#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/rpc/command_line.h"
#include "common/rpc/program.h"
#include "services/match/server/match_server.h"

namespace darkforest {
namespace {

int Run(int argc, char** argv) {
  MatchServerOptions options{.registry = "127.0.0.1:7410"};
  std::string token_file;
  bool practice_only = false;
  const auto add_options = [&](CLI::App& app) {
    AddOption(app, "--registry HOST:PORT", &options.registry, "Where the registry is")
        ->envname("DARKFOREST_REGISTRY");
    AddOption(app, "--host-token-file FILE", &token_file,
              "Holds the host token that the registry has; or set DARKFOREST_HOST_TOKEN");
    AddOption(app, "--practice-only", &practice_only,
              "Serve only Practice, to anyone, with no registry and no quota");
  };
  const auto start = [&]() -> absl::StatusOr<std::shared_ptr<void>> {
    if (practice_only) {
      options.registry.clear();
    } else if (options.registry.empty()) {
      return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address",
                     "--registry is empty; give its HOST:PORT, or --practice-only");
    } else {
      DF_ASSIGN_OR_RETURN(options.host_token,
                          LoadToken(token_file, "--host-token-file", "DARKFOREST_HOST_TOKEN"));
    }
    return MatchServer::Start(options);
  };
  return RunServerProgram(
      argc, argv,
      {.name = "darkforest-match",
       .description = "Plays the matches of a darkforest contest, and serves Practice. It keeps "
                      "nothing on disk, so run as many as the load needs.\n\nExample: "
                      "darkforest-match --registry 127.0.0.1:7410 --host-token-file host.token",
       .listen = &options.listen,
       .add_own_options = add_options,
       .start = start});
}

}  // namespace
}  // namespace darkforest

int main(int argc, char** argv) { return darkforest::Run(argc, argv); }
