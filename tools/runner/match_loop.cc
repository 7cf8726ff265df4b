#include "tools/runner/match_loop.h"

#include <sys/epoll.h>

#include <algorithm>
#include <array>

#include "absl/time/clock.h"
#include "absl/types/span.h"
#include "common/base/check.h"
#include "common/base/status.h"
#include "common/rpc/log.h"
#include "tools/runner/machine.h"
#include "tools/sim/cores.h"

namespace darkforest::runner {
namespace {

// Enough to spread the cost of a message, and of a commit, thinly over quick bots.
constexpr int64_t kLockstepBotsPerCore = 128;
// How long answers may wait for those of other matches, to share their message and their commit.
constexpr absl::Duration kGatherAnswers = absl::Milliseconds(4);
constexpr absl::Duration kRenewEvery = absl::Seconds(1);
constexpr absl::Duration kAdmitEvery = absl::Milliseconds(100);
constexpr absl::Duration kShunFor = absl::Seconds(2);

}  // namespace

MatchLoop::MatchLoop(const RegistryClient& registry, Sandbox& sandbox, int64_t memory_bytes,
                     std::function<int64_t()> spare_bytes, RunnerMetrics& metrics)
    : registry_(registry),
      sandbox_(sandbox),
      memory_bytes_(memory_bytes),
      spare_bytes_(std::move(spare_bytes)),
      most_bots_(MostBots()),
      most_lockstep_bots_(kLockstepBotsPerCore * static_cast<int64_t>(Cores().count())),
      metrics_(metrics),
      events_(epoll_create1(EPOLL_CLOEXEC)),
      builds_([&registry](const v1::VersionId& id) { return registry.WholeBuild(id); },
              std::min<int64_t>(memory_bytes / 16, 256 << 20)),
      logs_(registry),
      around_{events_.number(), shelf_, logs_, metrics} {
  epoll_event event = {.events = EPOLLIN, .data = {.ptr = nullptr}};
  DF_CHECK(epoll_ctl(events_.number(), EPOLL_CTL_ADD, inbox_.descriptor(), &event) == 0);
  starters_.Start({});
  thread_ = std::jthread([this](const std::stop_token& stop) { Run(stop); });
}

MatchLoop::~MatchLoop() {
  thread_.request_stop();
  inbox_.Post([] {});
}

void MatchLoop::Connect(const std::string& address) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(addresses_, address) > 0) return;
  addresses_.push_back(address);
  inbox_.Post([this, address] {
    const auto on_response = [this, address](std::optional<v1::RunMatchesResponse> response) {
      inbox_.Post([this, address, response = std::move(response)] {
        response ? Hear(address, *response) : Forget(address);
      });
    };
    hosts_[address].link = std::make_unique<HostLink>(address, registry_.options(), on_response);
  });
}

std::vector<std::string> MatchLoop::addresses() const {
  const std::lock_guard lock(mutex_);
  return addresses_;
}

void MatchLoop::Forget(const std::string& address) {
  const absl::Status why = hosts_.at(address).link->status();
  if (why.code() != last_link_failure_.code()) {
    LogWarning("lost the match service at ", address, ": ", why.message());
  }
  last_link_failure_ = why;
  hosts_.erase(address);
  const std::lock_guard lock(mutex_);
  std::erase(addresses_, address);
}

void MatchLoop::Run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    AwaitEvents();
    if (now_ >= next_admission_) {
      next_admission_ = now_ + kAdmitEvery;
      const Load load = Weigh();
      Admit(Shed(load) ? Weigh() : load);
    }
    for (auto& [address, host] : hosts_) Send(host);
  }
  hosts_.clear();
}

void MatchLoop::AwaitEvents() {
  absl::Time until = next_admission_;
  for (const auto& [address, host] : hosts_) {
    if (!host.request.answers().empty()) until = std::min(until, host.answered_at + kGatherAnswers);
  }
  const absl::Duration wait = std::clamp(until - absl::Now(), absl::ZeroDuration(), kAdmitEvery);
  const auto wait_ms = absl::ToInt64Milliseconds(absl::Ceil(wait, absl::Milliseconds(1)));
  std::array<epoll_event, 256> events;
  const int count =
      epoll_wait(events_.number(), events.data(), events.size(), static_cast<int>(wait_ms));
  bool has_tasks = false;
  for (const epoll_event& event : absl::MakeSpan(events.data(), std::max(count, 0))) {
    auto* seat = static_cast<HeldMatch::Seat*>(event.data.ptr);
    if (seat != nullptr) seat->match->Poll(*seat);
    has_tasks |= seat == nullptr;
  }
  now_ = absl::Now();
  // These come last, since they can end a match to which an event points.
  if (has_tasks) {
    for (Inbox::Task& task : inbox_.Take()) task();
  }
}

void MatchLoop::Hear(const std::string& address, const v1::RunMatchesResponse& response) {
  Host& host = hosts_.at(address);
  last_link_failure_ = absl::OkStatus();
  for (const v1::MatchOffer& offer : response.offers()) host.offers[offer.offer()] = {offer, now_};
  for (const v1::MatchGrant& grant : response.granted()) {
    const auto match = host.matches.find(grant.offer());
    if (match == host.matches.end()) continue;
    StartBots(match->second);
    match->second->Grant(grant.seated());
  }
  for (const v1::MatchNews& news : response.news()) {
    const auto match = host.matches.find(news.offer());
    if (match != host.matches.end()) match->second->Hear(news);
  }
  for (const uint64_t offer : response.withdrawn()) {
    host.offers.erase(offer);
    if (const auto match = host.matches.extract(offer)) match.mapped()->KeepLogs();
  }
  if (response.offers_size() + response.granted_size() + response.withdrawn_size() > 0) {
    next_admission_ = now_;
  }
}

void MatchLoop::StartBots(const std::shared_ptr<HeldMatch>& match) {
  for (size_t place = 0; place < match->seats().size(); ++place) {
    if (match->seats()[place].bot) continue;
    starters_.Post([this, place, id = match->seats()[place].id, limits = match->offer().limits(),
                    held = std::weak_ptr(match)] {
      if (held.expired()) return;
      inbox_.Post([this, place, held, bot = StartBot(id, limits)]() mutable {
        if (const std::shared_ptr<HeldMatch> still_held = held.lock()) {
          still_held->GiveBot(place, std::move(bot));
        } else if (bot.ok()) {
          shelf_.Discard(*std::move(bot));
        }
      });
    });
  }
}

absl::StatusOr<BotShelf::Bot> MatchLoop::StartBot(const v1::VersionId& id,
                                                  const v1::SubmissionSettings& limits) {
  DF_ASSIGN_OR_RETURN(BuildCache::Build build, builds_.Get(id));
  metrics_.starts.Increment();
  return SandboxedBot::Start(sandbox_, std::move(build), {.limits = limits});
}

void MatchLoop::Send(Host& host) {
  v1::RunMatchesRequest& request = host.request;
  size_t thinking = 0;
  for (auto next = host.matches.begin(); next != host.matches.end();) {
    HeldMatch& match = *(next++)->second;
    if (match.thinking()) ++thinking;
    if (!match.fault().ok()) {
      Release(host, match.offer().offer(), match.fault());
    } else if (std::optional<v1::MatchAnswers> answers = match.TakeAnswers()) {
      if (request.answers().empty()) host.answered_at = now_;
      *request.add_answers() = *std::move(answers);
    }
  }
  // With a third of the matches in each message, the rest think while those are stored.
  const size_t answered = request.answers_size();
  const bool gathered = answered > 0 && (thinking == 0 || 3 * answered >= host.matches.size() ||
                                         now_ >= host.answered_at + kGatherAnswers);
  if (gathered || !request.take().empty() || !request.release().empty() ||
      now_ >= host.sent_at + kRenewEvery) {
    host.link->Send(request);
    host.sent_at = now_;
    request.Clear();
  }
}

void MatchLoop::Release(Host& host, uint64_t offer, const absl::Status& why) {
  const v1::MatchOffer& held = host.matches.at(offer)->offer();
  const uint32_t season = held.seats(0).id().season();
  // Hand-backs count against a match, so a runner that is stopping just lets its stream end.
  if (!registry_.options().stop.stop_requested()) {
    host.request.add_release(offer);
    LogWarning("handed back match ", held.match(), " of season ", season, ": ", why.message());
  }
  metrics_.released.Increment();
  shunned_[{season, held.match()}] = now_ + kShunFor;
  host.matches.erase(offer);
}

}  // namespace darkforest::runner
