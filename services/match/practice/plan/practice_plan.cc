#include "services/match/practice/plan/practice_plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/game/settings.h"
#include "services/match/bots/house_bot.h"

namespace darkforest {
namespace {

constexpr size_t kBytesPerMatch = 2048;
constexpr size_t kBytesPerCell = 6;
constexpr size_t kBytesPerItem = 80;
constexpr size_t kBytesPerSeat = 256;
constexpr size_t kBytesPerHouseBot = 2048;
// The stronger bots remember the map, with a margin on each side.
constexpr size_t kBytesPerRememberedCell = 16;
constexpr size_t kRememberedMargins = 32;

bool RemembersMap(const std::string& bot) { return bot == "gatherer" || bot == "hunter"; }

template <typename... Pieces>
absl::Status InvalidSetup(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_setup", sentence...);
}

}  // namespace

absl::StatusOr<PracticePlan> PracticePlan::From(const v1::PracticeSetup& request,
                                                uint32_t most_seats) {
  const uint32_t matches = std::max(request.matches(), 1U);
  const uint32_t own_seats = std::max(request.own_seats(), 1U);
  const uint64_t seats = uint64_t{own_seats} + request.house_bots_size();
  if (seats > limits::kSeats) {
    return InvalidSetup("a match has at most ", limits::kSeats,
                        " seats, and own_seats and house_bots make ", seats);
  }
  if (const uint64_t all_own = uint64_t{matches} * own_seats; all_own > most_seats) {
    return InvalidSetup("at most ", most_seats,
                        " seats can be played at once, and matches × own_seats is ", all_own);
  }
  v1::MatchSettings settings = request.settings();
  settings.set_lockstep(true);
  settings.set_order(v1::ORDER_SHUFFLED);
  DF_ASSIGN_OR_RETURN(MatchSetup setup, MatchSetup::Compile(settings, seats));
  for (const std::string& name : request.house_bots()) {
    DF_RETURN_IF_ERROR(MakeHouseBot(name, setup.rules(), {}, {}).status());
  }
  return PracticePlan{.setup = std::move(setup),
                      .seed = request.seed(),
                      .matches = matches,
                      .own_seats = own_seats,
                      .house_bots = {request.house_bots().begin(), request.house_bots().end()},
                      .auto_reset = request.auto_reset()};
}

Bytes32 PracticePlan::SeedOf(uint32_t index, uint64_t resets) const {
  return Sha256({absl::StrCat("practice ", seed, " ", index, " ", resets)});
}

size_t PracticePlan::Bytes() const {
  const size_t rows = setup.terrain().rows();
  const size_t cols = setup.terrain().cols();
  const size_t memory =
      (rows + kRememberedMargins) * (cols + kRememberedMargins) * kBytesPerRememberedCell;
  const size_t match = kBytesPerMatch + rows * cols * kBytesPerCell +
                       MostItems(setup.settings()) * kBytesPerItem + setup.seats() * kBytesPerSeat +
                       house_bots.size() * kBytesPerHouseBot +
                       std::ranges::count_if(house_bots, RemembersMap) * memory;
  // The plan itself is about as large as two more.
  return (matches + 2) * match;
}

}  // namespace darkforest
