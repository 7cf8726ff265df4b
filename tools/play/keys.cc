#include "tools/play/keys.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace darkforest::play {
namespace {

constexpr char kEscape = '\x1b';
constexpr char kBackspace = '\x7f';

// Each in the order of the directions: up, right, down, left.
constexpr absl::string_view kTurns = "urdl";
constexpr absl::string_view kLetterKeys = "wdsa";
constexpr absl::string_view kArrowKeys = "ACBD";

std::string Face(size_t way) { return absl::StrCat("t", kTurns.substr(way, 1)); }

size_t WayFaced(const v1::View& view) { return (view.facing() - v1::DIRECTION_UP) & 3; }

// The first press only turns, so that the player sees what lies that way before walking into it.
std::string TurnOrWalk(size_t way, const v1::View& view) {
  return way == WayFaced(view) ? "w" : Face(way);
}

// The strongest weapon that can be fired again, or else any, or else a punch.
std::string FireBest(const v1::View& view, const MatchRules& rules) {
  int best_slot = -1;
  int best_worth = -1;
  for (int slot = 0; std::cmp_less(slot, view.bag().size()); ++slot) {
    const std::optional<Weapon> weapon = rules.WeaponOf(view.bag()[slot]);
    if (!weapon) continue;
    const int worth = view.bag()[slot] == kDroplet ? 0 : weapon->damage;
    if (worth > best_worth) {
      best_slot = slot;
      best_worth = worth;
    }
  }
  return absl::StrCat("s", best_slot);
}

}  // namespace

std::string Keys::Press(char byte, const v1::View& view, const MatchRules& rules) {
  if (byte == kEscape) {
    in_escape_ = true;
    typed_.clear();
    return "";
  }
  if (in_escape_) {
    in_escape_ = byte == '[' || byte == 'O' || byte == ';' || absl::ascii_isdigit(byte);
    const size_t way = kArrowKeys.find(byte);
    return way < kArrowKeys.size() ? TurnOrWalk(way, view) : "";
  }
  if (!typed_.empty() || byte == ':') return Type(byte);
  if (const size_t way = kLetterKeys.find(absl::ascii_tolower(byte)); way < kLetterKeys.size()) {
    return absl::ascii_isupper(byte) ? Face(way) + ";w" : TurnOrWalk(way, view);
  }
  if (absl::ascii_isdigit(byte)) return {'s', byte};
  if (byte == 'f') return FireBest(view, rules);
  if (byte == ' ') return "s-1";
  if (byte == '.') return Face(WayFaced(view));
  quit_ |= byte == 'q';
  return "";
}

std::string Keys::Type(char byte) {
  if (byte == '\n') return std::exchange(typed_, "").substr(1);
  if (byte == kBackspace || byte == '\b') typed_.pop_back();
  if (absl::ascii_isprint(byte)) typed_ += byte;
  return "";
}

}  // namespace darkforest::play
