#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/check.h"
#include "common/base/hash.h"
#include "common/game/roll.h"
#include "common/game/token.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/identities.h"
#include "services/registry/rules/submissions.h"
#include "services/registry/rules/views.h"
#include "tests/support/text_proto.h"

namespace darkforest {
// 2_p is player number 2.
constexpr auto operator""_p(unsigned long long number) { return registry::PlayerNumber(number); }
}  // namespace darkforest

namespace darkforest::registry {

// A season on a fake clock, with its log in memory. It is created at second 1 and, unless its
// settings say otherwise, is an open `forever` season that starts at 1000 under these small rules.
class TestSeason : public EventSink {
 public:
  struct Entry {
    v1::Event event;
    v1::EventSecrets secrets;
  };

  explicit TestSeason(const std::string& changes = "", uint32_t rules_version = kRulesVersion) {
    auto settings = TextProto<v1::SeasonSettings>(R"pb(
      name: "Test"
      start: 1000
      mode: MODE_FOREVER
      registration: REGISTRATION_OPEN
      check_in {
        interval_seconds: 100
        grace_seconds: 10
        early_cap_seconds: 400
        outcome_unit_seconds: 5
      }
    )pb");
    settings.MergeFrom(TextProto<v1::SeasonSettings>(changes));
    DF_CHECK(
        At(1).Conclude(DecideCreation(Instant(1), 1, settings, rules_version), Instant(1)).ok());
  }

  void Append(const v1::Event& event, const v1::EventSecrets& secrets) override {
    log_.push_back({event, secrets});
  }

  const Season& season() const { return season_; }
  const std::vector<Entry>& log() const { return log_; }
  const v1::Event& last() const { return log_.back().event; }

  // Moves the clock, and gives the transaction for that instant.
  SeasonTransaction& At(absl::Time now) { return txn_.emplace(season_, now, entropy_, *this); }
  SeasonTransaction& At(int64_t second) { return At(absl::FromUnixSeconds(second)); }

  // The token with which Join registers `name`.
  static std::string TokenOf(const std::string& name) { return ToHex(AsView(Sha256({name}))); }

  absl::StatusOr<v1::RegisterResponse> Join(int64_t now, const std::string& name,
                                            const std::string& invite = "") {
    v1::RegisterRequest request;
    request.set_name(name);
    request.set_invite(invite);
    request.set_token(TokenOf(name));
    return Register(At(now), request);
  }

  // Registers players before the start.
  void Enter(const std::vector<std::string>& names) {
    for (const std::string& name : names) DF_CHECK(Join(2, name).ok());
  }

  PlayerNumber Number(const std::string& name) const { return season_.roster().WithName(name); }

  // The player as a caller would see them at `now`.
  v1::Player Show(int64_t now, const std::string& name) {
    At(now).Settle();
    return DescribePlayer(season_, Number(name), absl::FromUnixSeconds(now));
  }

  // A request that will roll `outcome`, found as a player who knew their secret would find it.
  v1::CheckInRequest Loaded(const std::string& name, int32_t outcome,
                            const Bytes32& sequencer_value = {}) const {
    const Player& player = season_.roster()[Number(name)];
    for (uint64_t attempt = 0;; ++attempt) {
      const Bytes32 entropy = SeedFromNumber(attempt);
      if (Roll(MixRandom(player.secret, entropy, sequencer_value), player.nonce, player.address,
               season_.settings().check_in()) == outcome) {
        v1::CheckInRequest request;
        request.set_nonce(player.nonce);
        request.set_entropy(AsString(entropy));
        return request;
      }
    }
  }

  absl::StatusOr<CheckInResult> Send(int64_t now, const std::string& name,
                                     const v1::CheckInRequest& request) {
    return CheckIn(At(now), Number(name), request);
  }

  // A check-in that must not be refused.
  v1::CheckedIn Rolls(int64_t now, const std::string& name, int32_t outcome) {
    const absl::StatusOr<CheckInResult> result = Send(now, name, Loaded(name, outcome));
    DF_CHECK(result.ok() && result->rolled.has_value());
    return result->rolled->checked_in();
  }

  // The sequencer gives SeedFromNumber(now), published at that very second.
  absl::StatusOr<uint32_t> Speak(int64_t now) {
    v1::RandomSet random;
    random.set_value(AsString(SeedFromNumber(now)));
    random.set_round(now);
    random.set_published_at_ms(now * 1000);
    return SetRandom(At(now), random);
  }

  absl::Status Update(int64_t now, const std::string& changes) {
    v1::UpdateSeasonRequest request;
    *request.mutable_changes() = TextProto<v1::SeasonSettings>(changes);
    return UpdateSeason(At(now), request);
  }

  absl::Status Ban(int64_t now, const std::string& name) {
    v1::BanPlayerRequest request;
    request.set_player(name);
    return BanPlayer(At(now), request).status();
  }

  absl::Status Unban(int64_t now, const std::string& name) {
    v1::UnbanPlayerRequest request;
    request.set_player(name);
    return UnbanPlayer(At(now), request).status();
  }

  absl::Status Adjust(int64_t now, const std::string& name, int64_t points) {
    v1::AdjustPointsRequest request;
    request.set_player(name);
    request.set_points(points);
    return AdjustPoints(At(now), request).status();
  }

  absl::Status Rename(int64_t now, const std::string& name, const std::string& new_name) {
    v1::RenamePlayerRequest request;
    request.set_player(name);
    request.set_name(new_name);
    return RenamePlayer(At(now), request).status();
  }

  absl::Status Finalise(int64_t now) { return FinaliseSeason(At(now), {}); }

  absl::Status Extend(int64_t now, int64_t seconds) {
    v1::GrantOutageRequest request;
    request.set_length_seconds(seconds);
    return GrantOutage(At(now), request);
  }

  absl::Status Score(int64_t now, uint32_t match, const std::vector<uint32_t>& scores) {
    v1::MatchResult result;
    for (const uint32_t score : scores) result.add_seats()->set_score(score);
    return ScoreMatch(At(now), match, result, {});
  }

  // Submits files whose hash is SeedFromNumber(files), which pass their check.
  void PassVersion(int64_t now, PlayerNumber player, uint64_t files) {
    DF_CHECK(SubmitVersion(At(now), player, {SeedFromNumber(files), 1}).ok());
    DF_CHECK(At(now).Conclude(DecideCheck(season_, player, /*passed=*/true), Instant(now)).ok());
  }

  // A round of one match, opened and scored at once.
  void Play(int64_t now, const std::vector<PlayerNumber>& players,
            const std::vector<uint32_t>& scores) {
    DF_CHECK(OpenRound(At(now), {players}).ok());
    DF_CHECK(Score(now, season_.matches().size(), scores).ok());
  }

  // The first page of a table, as "1 alice", "2 bob" and so on.
  std::vector<std::string> Standings(int64_t now, const std::string& request = "") {
    At(now).Settle();
    const auto page = ListStandings(season_, TextProto<v1::ListStandingsRequest>(request),
                                    absl::FromUnixSeconds(now));
    std::vector<std::string> lines;
    for (const v1::Standing& line : page.value().standings()) {
      lines.push_back(absl::StrCat(line.rank(), " ", line.player().name()));
    }
    return lines;
  }

 private:
  Season season_;
  Random entropy_{SeedFromNumber(1)};
  std::optional<SeasonTransaction> txn_;
  std::vector<Entry> log_;
};

}  // namespace darkforest::registry
