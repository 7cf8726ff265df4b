#include <cstdint>
#include <limits>
#include <string>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/system/host_port.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/operating/commands.h"
#include "tools/cli/operating/up_news.h"
#include "tools/organiser/season_file.h"
#include "tools/up/local_contest.h"

namespace darkforest::cli {
namespace {

class UpCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--data DIR", &data_, "Where to keep the database and admin.token");
    AddOption(app, "--port N", &port_, "The first of three ports; 0 picks free ones");
    AddOption(app, "--season FILE", &season_file_,
              "The season to run, from `darkforest season init`");
    AddOption(app, "--for SPAN", &contest_.length, "Stop after this long, such as 60s");
    AddOption(app, "--lan ADDRESS", &lan_,
              "Serve the local network at this machine's address, with a certificate of its own");
    AddOption(app, "--listen ADDRESS", &host_,
              "The address to listen on, if not 127.0.0.1 or --lan's");
    AddOption(app, "--advertise HOST", &contest_.listen.advertise,
              "How players reach this machine");
    AddVulnerableGrpcFlag(app, contest_.listen);
    AddServingOptions(app, contest_.listen);
    return {.summary = "Run a whole contest on this machine",
            .details =
                "Starts the registry on port N, the match service on N+1 and the web page on "
                "N+2, and calls the heartbeat itself. If a season takes submitted bots, it runs "
                "them too. Without --season it runs a demo, with "
                "house bots as players. Started again on the same folder, it carries on the "
                "same season; to change that season's settings, use `season update`.",
            .examples = {"darkforest up", "darkforest up --data spring --season spring.toml",
                         "darkforest up --lan 192.168.1.20"}};
  }

  absl::Status Run(Context& context) override {
    if (port_ > std::numeric_limits<uint16_t>::max()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--port: ", port_, " is not a port; give one up to 65535"));
    }
    if (!lan_.empty()) {
      if (contest_.listen.plaintext || !contest_.listen.tls_cert.empty()) {
        return absl::InvalidArgumentError(
            "--lan makes its own certificate; leave out --plaintext and --tls-cert");
      }
      contest_.own_certificate = true;
      contest_.listen.advertise = lan_;
    }
    if (host_.empty()) host_ = lan_.empty() ? "127.0.0.1" : lan_;
    DF_ASSIGN_OR_RETURN(const HostPort place, HostPort::Parse(host_, port_));
    contest_.listen.listen = place.ToString();
    contest_.data = data_;
    if (!season_file_.empty()) {
      DF_ASSIGN_OR_RETURN(contest_.season, ReadSeasonFile(season_file_, absl::Now()));
    }
    return RunLocalContest(
        contest_, [&](const v1::UpNews& news) { context.PrintItem(news, FormatNews(news)); });
  }

  std::string data_ = "darkforest-data";
  uint32_t port_ = 7410;
  std::string lan_;
  std::string host_;
  std::string season_file_;
  LocalContest contest_;
};

}  // namespace

void AddUpCommand(CommandList& commands) { commands.Add<UpCommand>("up"); }

}  // namespace darkforest::cli
