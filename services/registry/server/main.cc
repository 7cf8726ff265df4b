#include <cstdlib>
#include <memory>
#include <string>

#include "common/base/status.h"
#include "common/rpc/command_line.h"
#include "common/rpc/program.h"
#include "services/registry/server/registry_server.h"

int main(int argc, char** argv) {
  using darkforest::AddOption;
  using darkforest::LoadToken;
  darkforest::RegistryServerOptions options;
  std::string admin_token_file;
  std::string host_token_file;
  std::string runner_token_file;
  const auto add_options = [&](CLI::App& app) {
    AddOption(app, "--database DATABASE", &options.database,
              "A SQLite file, which is created if it is missing, or a postgresql:// URL")
        ->envname("DARKFOREST_DATABASE");
    AddOption(app, "--admin-token-file FILE", &admin_token_file,
              "Holds the admin's token; or set DARKFOREST_ADMIN_TOKEN");
    AddOption(app, "--host-token-file FILE", &host_token_file,
              "Holds the host token, which match services call with; or set DARKFOREST_HOST_TOKEN");
    AddOption(app, "--runner-token-file FILE", &runner_token_file,
              "Holds the runner token, if seasons take submitted bots; or set "
              "DARKFOREST_RUNNER_TOKEN");
  };
  const auto start = [&]() -> absl::StatusOr<std::shared_ptr<void>> {
    DF_ASSIGN_OR_RETURN(options.admin_token, LoadToken(admin_token_file, "--admin-token-file",
                                                       "DARKFOREST_ADMIN_TOKEN"));
    DF_ASSIGN_OR_RETURN(options.host_token,
                        LoadToken(host_token_file, "--host-token-file", "DARKFOREST_HOST_TOKEN"));
    if (!runner_token_file.empty() || std::getenv("DARKFOREST_RUNNER_TOKEN") != nullptr) {
      DF_ASSIGN_OR_RETURN(options.runner_token, LoadToken(runner_token_file, "--runner-token-file",
                                                          "DARKFOREST_RUNNER_TOKEN"));
    }
    return darkforest::RegistryServer::Start(options);
  };
  return darkforest::RunServerProgram(
      argc, argv,
      {.name = "darkforest-registry",
       .description = "Runs seasons: registration, check-ins, rounds and the public "
                      "log.\n\nExample: darkforest-registry --database seasons.db "
                      "--admin-token-file admin.token --host-token-file host.token",
       .listen = &options.listen,
       .add_own_options = add_options,
       .start = start});
}
