#include "tools/organiser/team_headers.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/game/names.h"

namespace darkforest {
namespace {

std::vector<std::string> WordsOf(absl::string_view header) {
  return absl::StrSplit(NameKey(header), absl::ByAnyChar(" \n_-:?*."), absl::SkipEmpty());
}

bool IsAmong(absl::string_view word, std::initializer_list<absl::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace

std::string HeaderKey(absl::string_view header) { return absl::StrJoin(WordsOf(header), ""); }

bool HeadsTeamNames(absl::string_view header) {
  // Forms put their hints in brackets.
  std::vector<std::string> words = WordsOf(header.substr(0, header.find_first_of("([")));
  // Without the word "name", an article makes it a team's own name, such as "The Team".
  const bool has_name = std::ranges::count(words, "name") > 0;
  std::erase_if(words, [has_name](const std::string& word) {
    return IsAmong(word, {"what", "what's", "what’s", "is", "your", "please", "enter", "choose"}) ||
           (has_name && IsAmong(word, {"a", "the", "of", "for"}));
  });
  return IsAmong(absl::StrJoin(words, ""), {"team", "teams", "teamname", "teamnames", "team'sname",
                                            "team’sname", "nameteam", "teamcalled"});
}

bool HeadsAnyNames(absl::string_view header) {
  return IsAmong(HeaderKey(header),
                 {"name", "names", "player", "players", "playername", "username"});
}

}  // namespace darkforest
