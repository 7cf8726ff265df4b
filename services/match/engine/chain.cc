#include "services/match/engine/chain.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "darkforest/v1/match_service.pb.h"

namespace darkforest {
namespace {

// By Step. A slot follows the last.
constexpr absl::string_view kStepTexts[] = {"tu", "tr", "td", "tl", "w", "s-1", "s"};

struct ParsedStep {
  Step step;
  uint32_t slot = 0;
};

template <typename... Pieces>
absl::Status InvalidChain(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_chain", sentence...);
}

absl::string_view WithoutSpaces(absl::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<ParsedStep> ParseTurn(absl::string_view way) {
  if (way.size() != 1) return std::nullopt;
  for (const Direction direction : kDirections) {
    if (absl::ascii_tolower(way[0]) == kStepTexts[IndexOf(direction)][1]) {
      return ParsedStep{static_cast<Step>(direction)};
    }
  }
  return std::nullopt;
}

std::optional<ParsedStep> ParseAttack(absl::string_view number) {
  if (number.empty()) return std::nullopt;
  if (number == "-1") return ParsedStep{Step::kPunch};
  uint64_t slot = 0;
  for (const char digit : number) {
    if (!absl::ascii_isdigit(digit)) return std::nullopt;
    slot = std::min<uint64_t>(slot * 10 + (digit - '0'), std::numeric_limits<uint32_t>::max());
  }
  return ParsedStep{Step::kFire, static_cast<uint32_t>(slot)};
}

std::optional<ParsedStep> ParseStep(absl::string_view text) {
  if (text.empty()) return std::nullopt;
  const char verb = absl::ascii_tolower(text[0]);
  text.remove_prefix(1);
  if (verb == 't') return ParseTurn(text);
  if (verb == 's') return ParseAttack(text);
  if (verb == 'w' && text.empty()) return ParsedStep{Step::kWalk};
  return std::nullopt;
}

std::optional<ParsedStep> ParseStep(const v1::Step& step) {
  if (step.walk()) return ParsedStep{Step::kWalk};
  if (step.punch()) return ParsedStep{Step::kPunch};
  if (step.kind_case() == v1::Step::kFire) return ParsedStep{Step::kFire, step.fire()};
  if (step.turn() < v1::DIRECTION_UP || step.turn() > v1::DIRECTION_LEFT) return std::nullopt;
  return ParsedStep{static_cast<Step>(step.turn() - v1::DIRECTION_UP)};
}

// Adds the step, unless a rule forbids it.
bool TryToAdd(Chain& chain, ParsedStep next, uint32_t max_steps) {
  if (chain.size() >= std::min(max_steps, limits::kSteps)) return false;
  if (IsTurn(next.step)) {
    chain.Turn(DirectionOf(next.step));
  } else if (next.step == Step::kWalk) {
    if (chain.walks()) return false;
    chain.Walk();
  } else {
    if (chain.attacks()) return false;
    next.step == Step::kPunch ? chain.Punch() : chain.Fire(next.slot);
  }
  return true;
}

absl::Status WhyNotAdded(const Chain& chain, Step step, uint32_t max_steps) {
  const size_t steps = chain.size();
  if (steps >= std::min(max_steps, limits::kSteps)) {
    return InvalidChain("a chain has at most ", steps, steps == 1 ? " step" : " steps");
  }
  return InvalidChain("step ", steps + 1, " is a second ", step == Step::kWalk ? "walk" : "attack",
                      "; a chain has at most one");
}

absl::Status NotAStep(const Chain& chain, absl::string_view text) {
  constexpr size_t kQuoted = 16;
  const std::string what =
      text.empty()
          ? " is empty"
          : absl::StrCat(", \"", Printable(FirstCharacters(text, kQuoted)), "\", is unknown");
  return InvalidChain("step ", chain.size() + 1, what,
                      "; the steps are tu, tr, td, tl, w, s-1, and s with a slot such as s0");
}

}  // namespace

absl::StatusOr<Chain> Chain::Parse(absl::string_view text, uint32_t max_steps) {
  if (text.size() > limits::kChainTextBytes) {
    return InvalidChain("a chain's text has at most ", limits::kChainTextBytes, " bytes");
  }
  text = WithoutSpaces(text);
  Chain chain;
  do {
    const size_t length = std::find(text.begin(), text.end(), ';') - text.begin();
    const absl::string_view part = WithoutSpaces(text.substr(0, length));
    const std::optional<ParsedStep> step = ParseStep(part);
    if (!step) return NotAStep(chain, part);
    if (!TryToAdd(chain, *step, max_steps)) return WhyNotAdded(chain, step->step, max_steps);
    text.remove_prefix(std::min(length + 1, text.size()));
  } while (!text.empty());
  return chain;
}

absl::StatusOr<Chain> Chain::ParseOrNothing(absl::string_view text, uint32_t max_steps) {
  return WithoutSpaces(text).empty() ? Chain() : Parse(text, max_steps);
}

absl::StatusOr<Chain> Chain::FromProto(const v1::Chain& message, uint32_t max_steps) {
  if (message.steps().empty()) return Parse(message.text(), max_steps);
  if (!message.text().empty()) return InvalidChain("give a chain as text or as steps, not both");
  Chain chain;
  for (const v1::Step& given : message.steps()) {
    const std::optional<ParsedStep> step = ParseStep(given);
    if (!step) {
      return InvalidChain(
          "step ", chain.size() + 1,
          " is empty; set turn to a direction, walk or punch to true, or fire to a slot");
    }
    if (!TryToAdd(chain, *step, max_steps)) return WhyNotAdded(chain, step->step, max_steps);
  }
  return chain;
}

std::string Chain::ToText() const {
  std::string text;
  for (uint32_t i = 0; i < size(); ++i) {
    const Step step = (*this)[i];
    if (!text.empty()) text.push_back(';');
    for (const char letter : kStepTexts[static_cast<int>(step)]) text.push_back(letter);
    if (step == Step::kFire) absl::StrAppend(&text, slot_);
  }
  return text;
}

}  // namespace darkforest
