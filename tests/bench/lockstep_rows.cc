// Both services, playing lockstep matches of submitted bots for a stand-in runner.

#include <array>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/registry_client.h"
#include "common/base/check.h"
#include "common/base/compress.h"
#include "common/base/random.h"
#include "common/rpc/channel/channel.h"
#include "darkforest/v1/registry_service.grpc.pb.h"
#include "darkforest/v1/runner_match_service.grpc.pb.h"
#include "darkforest/v1/runner_service.grpc.pb.h"
#include "darkforest/v1/submission_service.grpc.pb.h"
#include "grpcpp/client_context.h"
#include "tests/bench/bench.h"
#include "tests/bench/child.h"
#include "tests/bench/season_filler.h"

namespace darkforest::bench {
namespace {

constexpr uint32_t kSeatsPerMatch = 10;
// About what passes on two cores while a real runner gets a trivial Python bot's answer.
constexpr absl::Duration kBotThinks = absl::Microseconds(25);

std::unique_ptr<grpc::ClientContext> ContextWith(const std::string& token) {
  auto context = std::make_unique<grpc::ClientContext>();
  context->AddMetadata("authorization", "Bearer " + token);
  return context;
}

template <typename Stub, typename Request, typename Response>
Response CallWith(const std::string& token, Stub& stub,
                  grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                  const Request& request) {
  Response response;
  Must(FromGrpc((stub.*method)(ContextWith(token).get(), request, &response)));
  return response;
}

void OpenLadder(const Child& registry, uint32_t bots, uint32_t ticks) {
  v1::CreateSeasonRequest request = OpenSeason();
  request.mutable_settings()->set_bots(v1::BOTS_SUBMITTED);
  v1::MatchSettings& matches = *request.mutable_settings()->mutable_matches();
  matches = Harmless();
  matches.set_lockstep(true);
  matches.set_ticks(ticks);
  matches.set_max_seats(kSeatsPerMatch);
  matches.set_min_players(bots);
  matches.set_round_break_ms(0);
  Must(Must(RegistryClient::Connect(registry.address(), {.token = kAdminToken}))
           .CreateSeason(request));

  const std::shared_ptr<grpc::Channel> channel = Must(OpenChannel(registry.address()));
  v1::RegistryService::Stub players(channel);
  v1::SubmissionService::Stub submissions(channel);
  v1::SubmitRequest submission;
  v1::BotFile& file = *submission.mutable_files()->add_files();
  file.set_path("bot.py");
  file.set_contents("pass\n");
  for (uint32_t bot = 0; bot < bots; ++bot) {
    v1::RegisterRequest registration;
    registration.set_name(absl::StrCat("bot ", bot));
    registration.set_token(TokenOf(bot));
    CallWith(TokenOf(bot), players, &v1::RegistryService::Stub::Register, registration);
    CallWith(TokenOf(bot), submissions, &v1::SubmissionService::Stub::Submit, submission);
  }
}

// Stays present at the registry, and passes every check without running anything.
void PassChecks(const std::stop_token& stop, const std::string& registry, const std::string& host) {
  v1::RunnerService::Stub stub(Must(OpenChannel(registry)));
  v1::AwaitWorkRequest request;
  request.set_runner_id("stand-in");
  request.set_wants_check(true);
  request.add_hosts(host);
  request.set_wait_ms(1000);
  while (!stop.stop_requested()) {
    const auto work = CallWith(kRunnerToken, stub, &v1::RunnerService::Stub::AwaitWork, request);
    if (!work.has_check()) continue;
    v1::FinishCheckRequest passed;
    passed.set_runner_id(request.runner_id());
    *passed.mutable_id() = work.check().id();
    passed.set_build(Compress(work.check().files().SerializeAsString()));
    CallWith(kRunnerToken, stub, &v1::RunnerService::Stub::FinishCheck, passed);
  }
}

// The stand-in does not renew its lease while it has nothing to answer, so it starts only then.
void AwaitRound(const Child& registry) {
  v1::RegistryService::Stub stub(Must(OpenChannel(registry.address())));
  const auto get = &v1::RegistryService::Stub::GetSeason;
  while (CallWith(kAdminToken, stub, get, v1::GetSeasonRequest()).season().matches() == 0) {
    absl::SleepFor(absl::Milliseconds(50));
  }
}

// Takes every match. As the real runner does, it sends its answers once it has those of a third of
// its matches, or has no more to work on.
class StandInRunner {
 public:
  explicit StandInRunner(const std::string& host)
      : stub_(Must(OpenChannel(host))), stream_(stub_.RunMatches(context_.get())) {
    Send();
  }
  ~StandInRunner() { context_->TryCancel(); }

  // Plays until `matches` have ended, and gives the number of views that it answered.
  uint64_t Play(int matches) {
    uint64_t views = 0;
    for (v1::RunMatchesResponse response; matches > 0; matches -= response.withdrawn_size()) {
      if (!stream_->Read(&response)) Must(FromGrpc(stream_->Finish()));
      for (const v1::MatchOffer& offer : response.offers()) request_.add_take(offer.offer());
      held_ += response.granted_size() - response.withdrawn_size();
      for (const v1::MatchNews& news : response.news()) {
        if (!news.views().empty()) Answer(news);
        views += news.views_size();
      }
      if (request_.ByteSizeLong() > 0) Send();
    }
    return views;
  }

 private:
  void Answer(const v1::MatchNews& news) {
    static constexpr std::array kTurns = {"tu", "tr", "td", "tl", "tu;s-1"};
    v1::MatchAnswers& answers = *request_.add_answers();
    answers.set_offer(news.offer());
    answers.set_tick(news.views(0).tick());
    for (const v1::View& view : news.views()) {
      const bool walks =
          view.center().size() > 1 && view.center()[1] == 'G' && random_.Below(4) > 0;
      answers.add_chains(walks ? "w" : kTurns[random_.Below(kTurns.size())]);
    }
    for (const absl::Time end = absl::Now() + news.views_size() * kBotThinks; absl::Now() < end;) {
    }
    if (3 * request_.answers_size() >= held_) Send();
  }

  void Send() {
    DF_CHECK(stream_->Write(request_));
    request_.Clear();
  }

  v1::RunnerMatchService::Stub stub_;
  std::unique_ptr<grpc::ClientContext> context_ = ContextWith(kRunnerToken);
  std::unique_ptr<grpc::ClientReaderWriter<v1::RunMatchesRequest, v1::RunMatchesResponse>> stream_;
  v1::RunMatchesRequest request_;
  Random random_{SeedFromNumber(1)};
  int held_ = 0;
};

// A sample is a whole round, with its opening, its replays and its scores.
Row MeasureLadder(const Options& options, std::string name, uint32_t bots, uint32_t ticks) {
  const Child registry = StartRegistry(options, options.scratch / (name + ".db"));
  const Child host = StartMatchService(options, registry.address());
  OpenLadder(registry, bots, ticks);
  const std::jthread checker(PassChecks, registry.address(), host.address());
  AwaitRound(registry);
  StandInRunner runner(host.address());
  const int matches = static_cast<int>(bots / kSeatsPerMatch);
  runner.Play(matches);

  std::vector<double> both;
  std::vector<double> in_registry;
  std::vector<double> rates;
  for (int sample = 0; sample < options.samples(); ++sample) {
    const double host_before = host.cpu_seconds();
    const double registry_before = registry.cpu_seconds();
    const absl::Time began = absl::Now();
    const double views = runner.Play(matches);
    in_registry.push_back(1e6 * (registry.cpu_seconds() - registry_before) / views);
    both.push_back(in_registry.back() + 1e6 * (host.cpu_seconds() - host_before) / views);
    rates.push_back(views / SecondsSince(began));
  }
  return {std::move(name),
          {{"cpu_us", Median(both)},
           {"registry_cpu_us", Median(in_registry)},
           {"ticks_per_second", Median(rates)}}};
}

}  // namespace

Rows MeasureLockstep(const Options& options) {
  if (options.quick) return {MeasureLadder(options, "lockstep", 200, 200)};
  return {MeasureLadder(options, "lockstep", 200, 500),
          MeasureLadder(options, "lockstep-5000", 5000, 100)};
}

}  // namespace darkforest::bench
