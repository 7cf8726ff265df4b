#include "tools/runner/held_match.h"

#include <sys/epoll.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/rpc/log.h"
#include "services/match/engine/messages.h"

namespace darkforest::runner {

HeldMatch::HeldMatch(const Surroundings& around, v1::MatchOffer offer)
    : around_(around), offer_(std::move(offer)), taken_at_(absl::Now()) {
  for (const v1::OfferedSeat& seat : offer_.seats()) {
    seats_.push_back(
        {this, seat.seat(), seat.id(), around_.shelf.Take(seat.id(), offer_.limits())});
  }
}

HeldMatch::~HeldMatch() {
  for (Seat& seat : seats_) {
    if (!seat.bot) continue;
    if (seat.begun) seat.bot->AbandonMatch();
    Vacate(seat);
  }
}

void HeldMatch::Grant(const v1::Seated& seated) {
  seated_ = seated;
  BeginIfReady();
}

void HeldMatch::GiveBot(size_t place, absl::StatusOr<BotShelf::Bot> bot) {
  Seat& seat = seats_[place];
  const absl::string_view reason = ReasonOf(bot.status());
  if (bot.ok()) {
    seat.bot = *std::move(bot);
  } else if (reason == "damaged_bot" || reason == "invalid_bot") {
    // No runner could start it, so to hand the match back would cost the other players theirs.
    LogWarning("the stored build of player ", seat.id.player(),
               " is damaged, so it loses every tick of match ", offer_.match(), " of season ",
               seat.id.season());
    seat.damaged.emplace();
  } else {
    fault_.Update(bot.status());
  }
  BeginIfReady();
}

void HeldMatch::BeginIfReady() {
  const auto has_bot = [](const Seat& seat) { return seat.bot != nullptr || seat.damaged; };
  if (begun_ || !seated_ || !std::ranges::all_of(seats_, has_bot)) return;
  begun_ = true;
  for (Seat& seat : seats_) {
    if (seat.damaged) continue;
    seat.begun = true;
    seat.bot->BeginMatch(seated_->settings(), seated_->seats());
    epoll_event event = {.events = EPOLLIN, .data = {.ptr = &seat}};
    if (epoll_ctl(around_.events, EPOLL_CTL_ADD, seat.bot->descriptor(), &event) != 0) {
      fault_.Update(absl::ErrnoToStatus(errno, "cannot watch a bot"));
    }
  }
  for (const v1::MatchNews& news : std::exchange(early_news_, {})) Hear(news);
}

void HeldMatch::Hear(const v1::MatchNews& news) {
  if (!begun_) {
    early_news_.push_back(news);
  } else if (fault_.ok()) {
    fault_ = Play(news);
  }
}

absl::StatusOr<HeldMatch::Seat*> HeldMatch::FindSeat(uint32_t number) {
  const auto seat = std::ranges::find(seats_, number, &Seat::number);
  if (seat != seats_.end() && !seat->over && !seat->answer) return &*seat;
  return absl::InternalError(absl::StrCat("seat ", number, " was sent news out of turn"));
}

absl::Status HeldMatch::Play(const v1::MatchNews& news) {
  for (const v1::SeatHistory& past : news.history()) {
    DF_ASSIGN_OR_RETURN(const Seat* seat, FindSeat(past.seat()));
    for (const v1::View& message : past.history().views()) {
      DF_ASSIGN_OR_RETURN(const View view, ReadView(message));
      if (!seat->damaged) seat->bot->ShowPast(view);
    }
  }
  for (const v1::SeatEnding& ending : news.endings()) {
    DF_ASSIGN_OR_RETURN(Seat* const seat, FindSeat(ending.seat()));
    StoreLog(*seat, seat->damaged ? seat->damaged->Take()
                                  : seat->bot->EndMatch(ending.score(), ending.cause()));
    Vacate(*seat);
  }
  if (news.views().empty()) return absl::OkStatus();
  if (answers_ || news.views_size() != news.seats_size()) {
    return absl::InternalError("the views of a tick came out of turn");
  }
  answers_.emplace().set_offer(offer_.offer());
  answers_->set_tick(news.views(0).tick());
  for (int place = 0; place < news.views_size(); ++place) {
    DF_ASSIGN_OR_RETURN(Seat* const seat, FindSeat(news.seats(place)));
    DF_ASSIGN_OR_RETURN(const View view, ReadView(news.views(place)));
    answers_->add_chains();
    if (seat->damaged) {
      seat->damaged->AddTick();
      seat->damaged->AddLoss(view.tick,
                             "could not start, since the server's copy of its build is damaged; "
                             "change any file, and submit it again",
                             /*out=*/true);
      around_.metrics.lost_ticks.Increment();
      continue;
    }
    seat->answer = place;
    ++thinking_;
    seat->bot->Show(view);
  }
  around_.metrics.ticks.Increment(news.views_size());
  return absl::OkStatus();
}

void HeldMatch::Poll(Seat& seat) {
  const std::optional<JudgedTurn> turn = seat.bot->Poll();
  if (!turn || !seat.answer) return;
  if (turn->outcome == JudgedTurn::Outcome::kAnswered) {
    answers_->set_chains(*seat.answer, turn->chain.ToText());
  } else if (turn->outcome == JudgedTurn::Outcome::kNotStarted) {
    fault_.Update(absl::UnavailableError("a bot " + turn->why));
  } else {
    around_.metrics.lost_ticks.Increment();
  }
  seat.answer.reset();
  --thinking_;
}

std::optional<v1::MatchAnswers> HeldMatch::TakeAnswers() {
  if (thinking() || !fault_.ok()) return std::nullopt;
  return std::exchange(answers_, std::nullopt);
}

void HeldMatch::KeepLogs() {
  for (Seat& seat : seats_) {
    if (!seat.begun || seat.over) continue;
    StoreLog(seat, seat.bot->AbandonMatch());
    Vacate(seat);
  }
}

void HeldMatch::StoreLog(const Seat& seat, v1::BotLog log) {
  v1::SeatLog stored;
  *stored.mutable_id() = seat.id;
  stored.set_match(offer_.match());
  *stored.mutable_log() = std::move(log);
  around_.logs.Add(std::move(stored));
}

void HeldMatch::Vacate(Seat& seat) {
  if (seat.begun) {
    epoll_ctl(around_.events, EPOLL_CTL_DEL, seat.bot->descriptor(), nullptr);
    around_.shelf.NoteMemory(seat.id, seat.bot->memory_bytes());
  }
  seat.over = true;
  if (seat.bot) around_.shelf.Put(seat.id, offer_.limits(), std::move(seat.bot));
}

}  // namespace darkforest::runner
