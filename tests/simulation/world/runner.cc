#include "tests/simulation/world/runner.h"

#include <optional>

#include "common/base/compress.h"
#include "common/base/status.h"

namespace darkforest::simulation {

Runner::Runner(World& world, Network& network, const MatchServices& services)
    : world_(world), network_(network), services_(services), process_(world.NewProcess()) {
  state_.set_runner_id(ToHex(AsView(world.random.NextBytes32())));
  state_.set_wait_ms(1000);
  AwaitWork();
  RenewLeases();
}

// When a whole machine goes, its streams only fall silent.
Runner::~Runner() {
  process_.Kill();
  for (const auto& [address, link] : links_) {
    if (world_.Chance(500)) link->host.After({}, [stream = link->stream] { stream->HangUp(); });
  }
}

void Runner::AwaitWork() {
  v1::AwaitWorkRequest request = state_;
  request.set_wants_check(request.checking().empty());
  for (const auto& [address, link] : links_) request.add_hosts(address);
  network_.Call<v1::AwaitWorkResponse>(process_, caller_, request, [this](const auto& work) {
    if (work.ok()) {
      if (work->has_check()) Check(work->check());
      for (const std::string& address : work->hosts()) Connect(address);
    }
    process_.After(world_.UpTo(absl::Milliseconds(500)), [this] { AwaitWork(); });
  });
}

void Runner::Check(const v1::ClaimedCheck& check) {
  *state_.add_checking() = check.id();
  v1::FinishCheckRequest request;
  request.set_runner_id(state_.runner_id());
  *request.mutable_id() = check.id();
  if (world_.Chance(200)) {
    request.mutable_check()->set_failure("it did not compile");
  } else {
    request.set_build(Compress(check.files().SerializeAsString()));
  }
  process_.After(world_.UpTo(absl::Seconds(1)), [this, request] {
    network_.Insist<v1::FinishCheckResponse>(process_, caller_, request,
                                             [this](const auto&) { state_.clear_checking(); });
  });
}

void Runner::Connect(const std::string& address) {
  MatchService* const service = services_.at(address).get();
  if (service == nullptr || links_.contains(address)) return;
  const auto stream = std::make_shared<RunStream>(world_.timeline, std::nullopt);
  links_[address] = std::make_shared<Link>(Link{.host = service->process(), .stream = stream});
  stream->on_heard = [this, weak = std::weak_ptr(links_[address])](const auto& message) {
    if (weak.expired()) return;
    weak.lock()->inbox.push_back(message);
    process_.After(world_.UpTo(absl::Milliseconds(20)), [this, weak] {
      const std::shared_ptr<Link> link = weak.lock();
      if (!link) return;
      Hear(*link, link->inbox.front());
      link->inbox.pop_front();
    });
  };
  service->process().After({}, [service, stream] { service->host().RunMatches(stream); });
}

void Runner::RenewLeases() {
  std::erase_if(links_, [this](const auto& entry) {
    const Link& link = *entry.second;
    if (ReasonOf(link.stream->status.value_or(absl::OkStatus())) == "invalid_answers") {
      world_.witness.Object("missed_tick", "a host refused a runner's answers");
    }
    return !link.stream->open() || !link.host.alive();
  });
  for (const auto& [address, link] : links_) Send(*link, {}, absl::Milliseconds(20));
  process_.After(absl::Seconds(1), [this] { RenewLeases(); });
}

void Runner::Hear(Link& link, const v1::RunMatchesResponse& message) {
  v1::RunMatchesRequest request;
  for (const v1::MatchOffer& offer : message.offers()) {
    request.add_take(offer.offer());
    for (const v1::OfferedSeat& seat : offer.seats()) {
      link.matches[offer.offer()].try_emplace(seat.seat(), seat.id().player(), seat.id().version());
    }
  }
  for (const v1::MatchNews& news : message.news()) {
    if (!link.matches.contains(news.offer())) continue;
    if (!world_.calm && world_.Chance(30)) {
      request.add_release(news.offer());
      link.matches.erase(news.offer());
    } else {
      Think(link, news);
    }
  }
  for (const uint64_t offer : message.withdrawn()) link.matches.erase(offer);
  if (request.ByteSizeLong() > 0) Send(link, request, absl::Milliseconds(20));
}

void Runner::Think(Link& link, const v1::MatchNews& news) {
  MindsBySeat& minds = link.matches.at(news.offer());
  for (const v1::SeatHistory& history : news.history()) {
    ++world_.witness.tally["histories for runners"];
    if (world_.sabotage == Sabotage::kHistoryWithheld) continue;
    for (const v1::View& view : history.history().views()) minds.at(history.seat()).Answer(view);
  }
  if (news.views().empty()) return;
  v1::RunMatchesRequest request;
  v1::MatchAnswers& answers = *request.add_answers();
  answers.set_offer(news.offer());
  answers.set_tick(news.views(0).tick());
  for (int i = 0; i < news.views_size(); ++i) {
    answers.add_chains(minds.at(news.seats(i)).Answer(news.views(i)));
  }
  // Some come after the window.
  Send(link, request, absl::Milliseconds(1200));
}

void Runner::Send(const Link& link, const v1::RunMatchesRequest& request, absl::Duration within) {
  process_.After(world_.UpTo(within), [&host = link.host, stream = link.stream, request] {
    host.After({}, [stream, request] { stream->Say(request); });
  });
}

}  // namespace darkforest::simulation
