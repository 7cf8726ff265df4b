#include "services/registry/rules/finals.h"

#include "common/base/status.h"
#include "common/game/limits.h"
#include "common/game/settings.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/decisions.h"
#include "services/registry/rules/refusals.h"
#include "services/registry/rules/views.h"

namespace darkforest::registry {
namespace {

class DiscardingSink : public EventSink {
 public:
  void Append(const v1::Event& /*event*/, const v1::EventSecrets& /*secrets*/) override {}
};

absl::Status RecordFinal(SeasonTransaction& txn, uint32_t id,
                         const v1::CreateSeasonRequest& request,
                         absl::Span<const Finalist> finalists) {
  DF_RETURN_IF_ERROR(CreateSeason(txn, id, request));
  const Instant now = txn.Begin();
  for (const auto& [place, player, token_hash, files] : finalists) {
    v1::EventSecrets secrets;
    secrets.set_token_hash(AsString(token_hash));
    Entrant entrant = {.name = player.name(),
                       .address = ParseAddress(player.address()).value_or(Address{}),
                       .commitment = txn.DrawSecret(secrets),
                       .qualified = place};
    if (player.has_ctfd()) entrant.ctfd = player.ctfd();
    DF_RETURN_IF_ERROR(txn.Conclude(DecideRegistration(txn.season(), now, entrant), now, secrets));
    if (!files || !TakesSubmissions(txn.season().settings())) continue;
    const PlayerNumber number(txn.season().roster().size());
    DF_RETURN_IF_ERROR(SubmitVersion(txn, number, *files).status());
    DF_RETURN_IF_ERROR(txn.Conclude(DecideCheck(txn.season(), number, /*passed=*/true), now));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Finalist>> FinalistsOf(const Season& season, uint32_t top,
                                                  absl::Time now) {
  if (top < 1 || top > limits::kPageSize) {
    return Invalid("invalid_top", "a final takes the top 1 to ", limits::kPageSize,
                   " players; say how many");
  }
  if (!season.finalised()) {
    return NotNow("not_finalised", "the results of season ", season.id(),
                  " can still change; after its end, run `darkforest season finalise --season ",
                  season.id(), "`");
  }
  std::vector<Finalist> finalists;
  v1::ListStandingsRequest request;
  request.set_page_size(limits::kPageSize);
  do {
    DF_ASSIGN_OR_RETURN(const v1::ListStandingsResponse page, ListStandings(season, request, now));
    for (const v1::Standing& line : page.standings()) {
      if (line.player().banned()) continue;
      Finalist& finalist = finalists.emplace_back();
      finalist.place.set_season(season.id());
      finalist.place.set_rank(line.rank());
      finalist.player = line.player();
      const PlayerNumber player(line.player().number());
      finalist.token_hash = season.roster()[player].token_hash;
      if (const SubmittedBot& bot = season.versions().Of(player); bot.playing != 0) {
        finalist.files = FilesDigest{bot[bot.playing].hash, bot[bot.playing].size};
      }
      if (finalists.size() == top) return finalists;
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return Invalid("invalid_top", "a top ", top, " needs more players than the ", finalists.size(),
                 " that season ", season.id(), " ranks; ask for fewer");
}

absl::Status CreateFinal(SeasonTransaction& txn, uint32_t id, v1::CreateSeasonRequest request,
                         absl::Span<const Finalist> finalists) {
  request.mutable_settings()->set_registration(v1::REGISTRATION_INVITE);
  // A refusal halfway would leave half a final, so it is first tried on a season that is not kept.
  Season scratch;
  DiscardingSink sink;
  SeasonTransaction trial(scratch, txn.now(), txn.entropy(), sink);
  DF_RETURN_IF_ERROR(RecordFinal(trial, id, request, finalists));
  return RecordFinal(txn, id, request, finalists);
}

}  // namespace darkforest::registry
