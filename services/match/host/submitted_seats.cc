#include "services/match/host/submitted_seats.h"

#include <algorithm>
#include <utility>

#include "absl/algorithm/container.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"

namespace darkforest::host {
namespace {

// A page of history has about this many bytes at most, however large the map and the match.
constexpr size_t kHistoryPageBytes = kRunnerMessageBytes / 2;
// What a view usually takes besides its lanes.
constexpr size_t kBytesBesideLanes = 64;

}  // namespace

template <typename Fill>
void SubmittedSeats::SendNews(Fill fill) {
  runner_->Send([&](v1::RunMatchesResponse& message) -> const v1::MatchNews& {
    v1::MatchNews& news = *message.add_news();
    news.set_offer(offer_);
    fill(news);
    return news;
  });
}

SubmittedSeats::SubmittedSeats(const Environment& environment, RunnerDesk& desk,
                               const Recording& live, SubmittedBots bots,
                               std::function<void()> on_answered)
    : environment_(environment),
      desk_(desk),
      live_(live),
      bots_(std::move(bots)),
      on_answered_(std::move(on_answered)) {
  for (const SeatNumber seat : match().all_seats()) {
    if (live.replay().header.seats(seat.value()).version() != 0) living_.push_back(seat);
  }
  Announce();
}

void SubmittedSeats::SetAccess(const v1::MatchAccess& access) {
  removed_.clear();
  for (const uint32_t seat : access.removed_seats()) removed_.emplace_back(seat);
}

void SubmittedSeats::OpenTick() {
  asking_ = true;
  SendViewsIfDue();
}

bool SubmittedSeats::AllAnswered() const {
  return !asking_ || std::ranges::all_of(living_, [this](SeatNumber seat) {
    return absl::c_linear_search(removed_, seat);
  });
}

void SubmittedSeats::CloseTick(TickInput& input) {
  asking_ = false;
  hand_backs_ = 0;
  input.moves.insert(input.moves.end(), moves_.begin(), moves_.end());
  moves_.clear();
  for (const SeatNumber seat : refused_) input.refusals.push_back({.seat = seat, .invalid = 1});
  refused_.clear();
  std::ranges::sort(input.refusals, {}, &RefusalCounts::seat);
}

void SubmittedSeats::Announce() {
  stored_until_ = match().tick();
  std::erase_if(living_,
                [this](SeatNumber seat) { return match().over() || !match().alive(seat); });
  if (runner_ != nullptr) SendEndings();
  if (living_.empty()) return Withdraw();
  if (offer_ == 0) desk_.Offer(*this);
  if (OwesHistory()) runner_->FlushSoon();
}

void SubmittedSeats::OnOffered(uint64_t offer) {
  offer_ = offer;
  offered_ = living_;
  runner_ = nullptr;
  history_until_ = TickNumber(0);
  rerun_.reset();
}

void SubmittedSeats::SendOffer(RunnerLink& runner) const {
  runner.Send([this](v1::RunMatchesResponse& message) -> const v1::MatchOffer& {
    const v1::ReplayHeader& header = live_.replay().header;
    v1::MatchOffer& offer = *message.add_offers();
    offer.set_offer(offer_);
    offer.set_match(header.match());
    *offer.mutable_limits() = bots_.limits;
    for (const SeatNumber seat : offered_) {
      v1::OfferedSeat& offered = *offer.add_seats();
      offered.set_seat(seat.value());
      v1::VersionId& id = *offered.mutable_id();
      id.set_season(header.season());
      id.set_player(header.seats(seat.value()).player());
      id.set_version(header.seats(seat.value()).version());
      if (seat.value() < bots_.version_hashes.size())
        id.set_hash(bots_.version_hashes[seat.value()]);
    }
    return offer;
  });
}

void SubmittedSeats::Lend(RunnerLink& runner) {
  runner_ = &runner;
  runner.Send([this](v1::RunMatchesResponse& message) -> const v1::MatchGrant& {
    v1::MatchGrant& grant = *message.add_granted();
    grant.set_offer(offer_);
    *grant.mutable_seated()->mutable_settings() = live_.replay().header.settings();
    grant.mutable_seated()->set_seats(match().seats());
    return grant;
  });
  // A seat may have died since the offer was made.
  SendEndings();
  SendViewsIfDue();
}

absl::Status SubmittedSeats::Answer(const v1::MatchAnswers& answers) {
  // A tick closes without its answers if all these seats are being removed.
  if (answers.tick() < match().tick().value()) return absl::OkStatus();
  if (!asking_ || answers.tick() != match().tick().value() || history_until_ <= match().tick() ||
      std::cmp_not_equal(answers.chains_size(), living_.size())) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_answers", "the ",
                   answers.chains_size(), " chains for tick ", answers.tick(), " of offer ",
                   answers.offer(), " do not fit the views that were sent; answer each view once");
  }
  asking_ = false;
  for (size_t i = 0; i < living_.size(); ++i) {
    const std::string& text = answers.chains(static_cast<int>(i));
    if (text.empty()) continue;
    const absl::StatusOr<Chain> chain = Chain::Parse(text, match().rules().max_steps);
    if (chain.ok()) {
      moves_.push_back({living_[i], *chain});
      continue;
    }
    environment_.monitor.ChainRefused(v1::VERDICT_KIND_INVALID);
    refused_.push_back(living_[i]);
  }
  environment_.monitor.ChainsAccepted(moves_.size());
  on_answered_();
  return absl::OkStatus();
}

void SubmittedSeats::PrepareHistory() {
  if (!rerun_) {
    page_ = std::make_shared<v1::MatchNews>();
    auto take_views = [page = page_, seats = living_](const Recording& copy, bool /*latest*/) {
      for (int i = 0; i < std::ssize(seats); ++i) {
        if (i == page->history_size()) page->add_history()->set_seat(seats[i].value());
        if (!copy.match().alive(seats[i])) continue;
        FillView(copy.match().ViewOf(seats[i]),
                 *page->mutable_history(i)->mutable_history()->add_views());
      }
    };
    rerun_.emplace(environment_.scheduler, live_.replay(), std::move(take_views),
                   [this] { SendHistory(); });
  }
  const size_t tick_bytes = living_.size() * (match().lane_bytes() + kBytesBesideLanes);
  const uint32_t ticks =
      std::clamp<size_t>(kHistoryPageBytes / tick_bytes, 1, TrailingCopy::kTicksPerJob);
  rerun_->AdvanceTowards(std::min(stored_until_, history_until_ + ticks) - 1);
}

void SubmittedSeats::SendEndings() {
  if (offered_.size() == living_.size()) return;
  SendNews([this](v1::MatchNews& news) {
    for (const SeatNumber seat : offered_) {
      if (absl::c_linear_search(living_, seat)) continue;
      v1::SeatEnding& ending = *news.add_endings();
      ending.set_seat(seat.value());
      ending.set_score(match().score(seat));
      if (const auto& death = match().fighter(seat).death) ending.set_cause(death->cause);
    }
  });
  offered_ = living_;
}

void SubmittedSeats::SendViewsIfDue() {
  if (!asking_ || runner_ == nullptr || history_until_ != match().tick()) return;
  history_until_ = match().tick() + 1;
  rerun_.reset();
  SendNews([this](v1::MatchNews& news) {
    for (const SeatNumber seat : living_) {
      news.add_seats(seat.value());
      v1::View& view = *news.add_views();
      FillView(match().ViewOf(seat), view);
      view.set_answer_within_ms(bots_.limits.tick_cpu_ms());
    }
  });
}

void SubmittedSeats::SendHistory() {
  history_until_ = rerun_->next_tick();
  SendNews([this](v1::MatchNews& news) {
    for (v1::SeatHistory& history : *page_->mutable_history()) {
      // A seat whose ending has been sent gets nothing more.
      if (absl::c_linear_search(living_, SeatNumber(history.seat()))) {
        *news.add_history() = std::move(history);
      }
    }
  });
  page_->Clear();
  SendViewsIfDue();
}

}  // namespace darkforest::host
