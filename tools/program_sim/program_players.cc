#include "tools/program_sim/program_players.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "clients/cpp/match_client.h"
#include "common/base/status.h"
#include "common/base/time_text.h"

namespace darkforest {
namespace {

// This process's environment, without any variable that could send the program to a real contest.
std::vector<std::string> EnvironmentFor(const RegistryClient& registry, const std::string& token) {
  std::vector<std::string> environment = {
      "DARKFOREST_REGISTRY=" + registry.address(),
      absl::StrCat("DARKFOREST_SEASON=", registry.options().season), "DARKFOREST_TOKEN=" + token,
      "DARKFOREST_TRIAL=1"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!absl::StartsWith(*entry, "DARKFOREST_")) environment.emplace_back(*entry);
  }
  return environment;
}

// The board of a running match as it stands; empty if it cannot be had just now.
v1::Frame CurrentFrame(const RegistryClient& admin, const v1::Match& match) {
  v1::Frame frame;
  const absl::StatusOr<MatchClient> host = MatchClient::Connect(match.address(), admin.options());
  if (!host.ok()) return frame;
  v1::WatchRequest request;
  request.set_season(admin.options().season);
  request.set_match(match.number());
  const auto keep_first = [&](const v1::WatchResponse& message) {
    frame = message.frame();
    return message.has_frame() ? absl::CancelledError() : absl::OkStatus();
  };
  host->Watch(request, keep_first).IgnoreError();
  return frame;
}

bool IsPlaying(const v1::SeatFrame& seat) {
  return seat.has_death() || !seat.view().last_chain().empty();
}

}  // namespace

absl::Status ProgramPlayers::Add(const std::string& command) {
  v1::RegisterRequest request;
  request.set_name(absl::StrCat("program-", players_.size() + 1));
  DF_ASSIGN_OR_RETURN(const v1::RegisterResponse joined, admin_.Register(request));
  DF_ASSIGN_OR_RETURN(auto program,
                      SupervisedProgram::Start(command, EnvironmentFor(admin_, joined.token())));
  players_.push_back({command, std::move(program), absl::Now()});
  return absl::OkStatus();
}

absl::Status ProgramPlayers::Check() {
  for (Player& player : players_) {
    if (const std::optional<int> status = player.program->ExitStatus()) {
      return Failure(player, absl::StrCat("exited with status ", *status));
    }
  }
  NoteProgress();
  Player& slowest = *std::ranges::min_element(players_, {}, &Player::seen);
  if (absl::Now() - slowest.seen < patience_) return absl::OkStatus();
  const char* what = last_match_ > 0        ? "sent no valid chain"
                     : players_.size() == 1 ? "did not ask for a seat"
                                            : "or another program did not ask for a seat";
  return Failure(slowest, absl::StrCat(what, " for ", FormatSpan(patience_),
                                       "; if it is only slow, raise --bot-timeout"));
}

void ProgramPlayers::NoteProgress() {
  const absl::StatusOr<v1::ListMatchesResponse> latest = admin_.AllMatches({}, 1);
  if (!latest.ok() || latest->matches().empty()) return;
  const v1::Match& match = latest->matches(0);
  // A silent program slows every tick, so if a new match has begun at two checks running, every
  // program is answering.
  const bool is_new = std::exchange(last_match_, match.number()) != match.number();
  const bool all_well = std::exchange(last_was_new_, is_new) && is_new;
  const v1::Frame frame = all_well ? v1::Frame() : CurrentFrame(admin_, match);
  for (int seat = 0; std::cmp_less(seat, players_.size()); ++seat) {
    if (all_well || (seat < frame.seats_size() && IsPlaying(frame.seats(seat)))) {
      players_[seat].seen = absl::Now();
    }
  }
}

absl::Status ProgramPlayers::Failure(Player& player, absl::string_view what) {
  const absl::string_view output = absl::StripTrailingAsciiWhitespace(player.program->End());
  return Refusal(absl::StatusCode::kAborted, "bot_failed", "`", player.command, "` ", what,
                 output.empty() ? ". It printed nothing." : ". The last that it printed:\n",
                 absl::StrReplaceAll(output, {{"\t", "    "}, {"\r", ""}}));
}

}  // namespace darkforest
