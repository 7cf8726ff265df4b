#include "services/registry/rules/new_names.h"

#include "common/game/names.h"
#include "common/look_alikes/look_alikes.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {

absl::Status CheckUnlikePlayers(const Season& season, absl::string_view name, PlayerNumber owner) {
  DF_RETURN_IF_ERROR(CheckDrawsSomething(name));
  const PlayerNumber other = season.roster().WithNameLike(name, owner);
  if (other == kNobody) return absl::OkStatus();
  const absl::string_view taken = season.roster().NameOf(other);
  if (NameKey(taken) == NameKey(name)) {
    return Taken("name_taken", "\"", name, "\" has already registered");
  }
  return Taken("name_taken", "\"", name, "\" looks like the player \"", taken, "\"");
}

absl::Status CheckNewName(const Season& season, absl::string_view name, PlayerNumber owner) {
  absl::Status unlike = CheckUnlikePlayers(season, name, owner);
  if (absl::IsAlreadyExists(unlike)) {
    return Taken("name_taken", SentenceOf(unlike), "; choose another name");
  }
  // An invite's name is not public yet, so the refusal does not give it.
  if (unlike.ok() && season.reserved_names().FindLike(name)) {
    return Taken("name_taken",
                 "that name, or one that looks like it, is reserved by an invite; choose another");
  }
  return unlike;
}

}  // namespace darkforest::registry
