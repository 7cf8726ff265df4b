#include "tools/cli/frame/freeze_note.h"

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/frozen.h"
#include "common/wording/wording.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {

absl::Status NoteAnyFreeze(const RegistryClient& registry) {
  DF_ASSIGN_OR_RETURN(const v1::GetSeasonResponse shown, registry.GetSeason());
  const v1::Season& season = shown.season();
  if (season.frozen_at() == 0) return absl::OkStatus();
  PrintNote(absl::StrCat(
      "Results are frozen as at ", DescribeTime(season.frozen_at(), season.now()),
      IsFrozenFor(shown) ? ", until they are finalised."
                         : ". As the admin you see past that, so keep this to yourself."));
  return absl::OkStatus();
}

}  // namespace darkforest::cli
