#include "clients/cli/frame/parameters.h"

#include <algorithm>
#include <concepts>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "common/core/status.h"
#include "common/core/text.h"
#include "common/core/time_text.h"

namespace darkforest::cli {
namespace {

absl::Status ReadWord(const std::string& /*word*/, bool& flag) {
  flag = true;
  return absl::OkStatus();
}

absl::Status ReadWord(const std::string& word, std::string& text) {
  text = word;
  return absl::OkStatus();
}

absl::Status ReadWord(const std::string& word, std::vector<std::string>& list) {
  list.push_back(word);
  return absl::OkStatus();
}

absl::Status ReadWord(const std::string& word, absl::Duration& span) {
  DF_ASSIGN_OR_RETURN(span, ParseSpan(word));
  return absl::OkStatus();
}

template <std::integral Number>
absl::Status ReadWord(const std::string& word, Number& number) {
  if (absl::SimpleAtoi(word, &number)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("\"", Printable(word), "\" is not a whole number from ",
                   std::numeric_limits<Number>::min(), " to ", std::numeric_limits<Number>::max()));
}

template <typename Value>
absl::Status ReadWord(const std::string& word, std::optional<Value>& value) {
  return ReadWord(word, value.emplace());
}

std::string TokenHelp(Reach reach) {
  switch (reach) {
    case Reach::kStranger:
      return "Ignored, since this command needs no token";
    case Reach::kAdmin:
      return "The admin's token (DARKFOREST_ADMIN_TOKEN, DARKFOREST_TOKEN or "
             "DARKFOREST_TOKEN_FILE)";
    case Reach::kPlayer:
      return "A token in place of the one that `register` saved (DARKFOREST_TOKEN or "
             "DARKFOREST_TOKEN_FILE)";
    default:
      return "The token to call with (DARKFOREST_TOKEN or DARKFOREST_TOKEN_FILE)";
  }
}

struct ValueAsText {
  std::string operator()(std::string* text) const { return *text; }
  std::string operator()(absl::Duration* span) const {
    return *span == absl::ZeroDuration() || *span == absl::InfiniteDuration() ? ""
                                                                              : FormatSpan(*span);
  }
  std::string operator()(std::integral auto* number) const {
    return *number == 0 ? "" : std::to_string(*number);
  }
  std::string operator()(auto* /*unset*/) const { return ""; }
};

}  // namespace

bool IsArgument(const Parameter& parameter) { return !absl::StartsWith(parameter.spelling, "-"); }

std::string NameOf(const Parameter& parameter) {
  return parameter.spelling.substr(0, parameter.spelling.find(' '));
}

std::string ValueOf(const Parameter& parameter) {
  return std::visit(ValueAsText(), parameter.variable);
}

absl::Status Fill(const Parameter& parameter, const std::vector<std::string>& words) {
  const std::vector<std::string>& choices = parameter.choices;
  if (words.empty() && parameter.required) {
    return absl::InvalidArgumentError(absl::StrCat(parameter.spelling, " is required"));
  }
  if (words.size() > 1 && !std::holds_alternative<std::vector<std::string>*>(parameter.variable)) {
    return absl::InvalidArgumentError(absl::StrCat(NameOf(parameter), " is given more than once"));
  }
  for (const std::string& word : words) {
    if (!choices.empty() && std::ranges::count(choices, word) == 0) {
      return absl::InvalidArgumentError(absl::StrCat(NameOf(parameter), ": \"", Printable(word),
                                                     "\" is not one of ",
                                                     absl::StrJoin(choices, ", ")));
    }
    const auto read = [&](auto* variable) { return ReadWord(word, *variable); };
    DF_RETURN_IF_ERROR(At(NameOf(parameter), std::visit(read, parameter.variable)));
  }
  return absl::OkStatus();
}

std::vector<Parameter> SharedParameters(Reach reach, SharedOptions& options) {
  std::vector<Parameter> shared;
  if (reach == Reach::kPlayer) {
    shared.push_back({"--player NAME", &options.player,
                      "Which of the players registered on this machine (DARKFOREST_PLAYER)"});
  }
  if (reach != Reach::kOffline) {
    shared.push_back(
        {"--registry HOST:PORT", &options.registry,
         absl::StrCat("Where the registry is (DARKFOREST_REGISTRY, or ", kDefaultRegistry, ")")});
    shared.push_back({"--season SEASON", &options.season,
                      "Its number or name, if there are several (DARKFOREST_SEASON)"});
    shared.push_back({"--token-file FILE", &options.token_file, TokenHelp(reach)});
  }
  shared.push_back({"--json", &options.json, "Print JSON"});
  return shared;
}

}  // namespace darkforest::cli
