#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/names.h"
#include "services/match/engine/messages.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/analysis/replay_file.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/retelling/seat_tick.h"

namespace darkforest::cli {
namespace {

// A name wins over a number, since a player may be called "7". "#7" is always seat 7.
absl::StatusOr<uint32_t> FindSeat(const v1::ReplayHeader& header, absl::string_view text) {
  std::vector<uint32_t> named;
  for (int seat = 0; seat < header.seats_size(); ++seat) {
    if (NameKey(header.seats(seat).name()) == NameKey(text)) named.push_back(seat);
  }
  uint32_t number = 0;
  const bool is_seat = absl::SimpleAtoi(absl::StripPrefix(text, "#"), &number) &&
                       number < static_cast<uint32_t>(header.seats_size());
  if (is_seat && (named.empty() || text.front() == '#')) return number;
  if (named.size() == 1) return named.front();
  if (named.empty()) {
    return Refusal(absl::StatusCode::kNotFound, "unknown_seat", "\"", Printable(text),
                   "\" is no seat of this match; `darkforest replay verify` lists them");
  }
  return Refusal(absl::StatusCode::kInvalidArgument, "ambiguous_seat", "\"", Printable(text),
                 "\" sits in seats ", absl::StrJoin(named, ", "), "; give one of those numbers");
}

std::string DescribeSeatTick(const v1::SeatTick& shown) {
  const v1::View& view = shown.view();
  const v1::Refusals& refusals = shown.refusals();
  std::vector<std::pair<std::string, std::string>> fields = {
      {"Seat", absl::StrCat(shown.seat(), " (", shown.name(), ")")},
      {"Tick", absl::StrCat(view.tick())},
      {"Cell", absl::StrCat("row ", shown.position().row(), ", column ", shown.position().col(),
                            " (not part of the view)")},
      {"HP", absl::StrCat(view.hp())},
      {"Armor", absl::StrCat(view.armor())},
      {"Facing", std::string(NameOf(DirectionOf(view.facing())))},
      {"Bag", view.bag().empty() ? "empty" : view.bag()},
      {"Left", view.left()},
      {"Center", view.center()},
      {"Right", view.right()},
      {"Chain", shown.chain().empty() ? "none" : shown.chain()},
      {"Refused", absl::StrCat(refusals.late(), " late, ", refusals.invalid(), " invalid, ",
                               refusals.not_first(), " not first")},
  };
  if (!shown.note().empty()) fields.emplace_back("Note", shown.note());
  std::string text = FormatFields(fields);
  for (const std::string& sentence : shown.outcome()) absl::StrAppend(&text, "\n", sentence);
  return text;
}

class ReplayShowCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &path_, "The replay")->required();
    AddOption(app, "--seat NAME", &seat_, "A player's name, or a seat's number from 0")->required();
    AddOption(app, "--tick N", &tick_, "Which tick, from 0");
    return {.summary = "Show what one seat saw in one tick, and what its chain did",
            .examples = {"darkforest replay show last.replay --seat alice --tick 42"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const Replay replay, ReadReplayWithPresentNames(context, path_));
    DF_ASSIGN_OR_RETURN(const uint32_t seat, FindSeat(replay.header, seat_));
    DF_ASSIGN_OR_RETURN(const v1::SeatTick shown,
                        SeatTickOf(replay, SeatNumber(seat), TickNumber(tick_)));
    context.Print(shown, DescribeSeatTick(shown));
    return absl::OkStatus();
  }

  std::string path_;
  std::string seat_;
  uint32_t tick_ = 0;
};

}  // namespace

void AddReplayShowCommand(CommandList& commands) { commands.Add<ReplayShowCommand>("replay show"); }

}  // namespace darkforest::cli
