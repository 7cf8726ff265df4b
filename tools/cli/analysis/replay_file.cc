#include "tools/cli/analysis/replay_file.h"

#include "absl/time/time.h"
#include "common/base/bytes.h"
#include "common/base/hash.h"

namespace darkforest::cli {

absl::StatusOr<Replay> ReadReplayWithPresentNames(const Context& context, const std::string& path) {
  DF_ASSIGN_OR_RETURN(Replay replay, ReadReplayFile(path));
  v1::ReplayHeader& header = replay.header;
  if (header.season() == 0 || !context.names_a_registry()) return replay;
  const absl::StatusOr<RegistryClient> registry = context.WholeRegistry();
  if (!registry.ok()) return replay;

  ClientOptions brief = registry->options();
  brief.timeout = absl::Seconds(3);
  brief.patience = absl::ZeroDuration();
  v1::ListMatchesRequest request;
  request.set_season(header.season());
  request.set_match(header.match());
  const auto listed = registry->With(brief).ListMatches(request);
  if (!listed.ok() || listed->matches().empty()) return replay;
  // Another registry may have a match with the same number.
  if (const v1::Match& match = listed->matches(0);
      match.seed_hash() == AsView(Sha256({header.seed()})) &&
      match.seats_size() == header.seats_size()) {
    *header.mutable_seats() = match.seats();
  }
  return replay;
}

}  // namespace darkforest::cli
