#include "tests/bench/played_season.h"

#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/hash.h"
#include "common/game/bot_files.h"
#include "darkforest/v1/runner_service.pb.h"
#include "services/match/bots/house_bot.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/missed_ticks.h"
#include "services/match/replay/recording.h"
#include "services/registry/log/bot_store.h"
#include "services/registry/log/log_rows.h"
#include "services/registry/rules/commands.h"
#include "services/registry/rules/seating.h"
#include "services/registry/rules/submissions.h"
#include "tests/bench/bench.h"
#include "tests/bench/season_filler.h"
#include "tools/organiser/season_template.h"

namespace darkforest::bench {
namespace {

using registry::PlayerNumber;

constexpr uint32_t kSeatsPlayed = 10;
constexpr uint32_t kTicksPlayed = 30;
constexpr uint32_t kVersionsEach = 4;

Replay PlayedByWanderers(const registry::Season& season, const v1::RunningMatch& running) {
  v1::ReplayHeader header;
  header.set_season(season.id());
  header.set_match(running.opened().match());
  header.set_round(running.opened().round());
  *header.mutable_settings() = season.facts().round_settings();
  header.set_seed(running.seed());
  *header.mutable_seats() = running.opened().seats();
  Recording recording = Must(Recording::Start(std::move(header)));
  const Match& match = recording.match();
  const Bytes32 seed = registry::BytesOrZeros(running.seed());
  std::vector<std::unique_ptr<HouseBot>> bots;
  for (const SeatNumber seat : match.all_seats()) {
    bots.push_back(Must(MakeHouseBot("wanderer", match.rules(), seed, seat)));
  }
  for (TickInput tick; !match.over(); tick.moves.clear()) {
    for (const SeatNumber seat : match.all_seats()) {
      if (!match.alive(seat)) continue;
      tick.moves.push_back({seat, bots[seat.value()]->Act(match.ViewOf(seat))});
    }
    recording.Play(tick);
  }
  Replay replay = recording.replay();
  *replay.header.mutable_result() = ResultOf(match);
  return replay;
}

// Writes season 1, in one transaction and on a clock of its own.
class PastWriter {
 public:
  PastWriter(const std::string& file, absl::Time start)
      : file_(file),
        database_(Must(registry::Database::Open(file))),
        store_(database_->Connect()),
        now_(start) {
    Must(store_->Begin());
  }

  void Create(v1::SeasonSettings settings, uint32_t players) {
    settings.set_start(absl::ToUnixSeconds(now_));
    settings.mutable_matches()->set_max_seats(kSeatsPlayed);
    settings.mutable_matches()->set_ticks(kTicksPlayed);
    v1::CreateSeasonRequest creation;
    *creation.mutable_settings() = std::move(settings);
    registry::SeasonTransaction txn = Transaction();
    Must(registry::CreateSeason(txn, 1, creation));
    for (uint32_t player = 1; player <= players; ++player) {
      v1::RegisterRequest request;
      request.set_name(absl::StrCat("player ", player));
      request.set_token(TokenOf(player));
      Must(registry::Register(txn, request));
    }
  }

  void CheckEveryoneIn() {
    registry::SeasonTransaction txn = Transaction();
    for (const PlayerNumber player : season_.roster().numbers()) {
      v1::CheckInRequest request;
      request.set_nonce(0);
      request.set_entropy(AsString(entropy_.NextBytes32()));
      Must(registry::CheckIn(txn, player, request));
    }
  }

  void SubmitForEveryone() {
    registry::SeasonTransaction txn = Transaction();
    for (const PlayerNumber player : season_.roster().numbers()) {
      v1::BotFiles files;
      v1::BotFile& source = *files.add_files();
      source.set_path("bot.py");
      source.set_contents(absl::StrCat("# ", season_.last_event(), "\n"));
      const registry::FilesDigest digest = {HashOf(files), static_cast<uint64_t>(SizeOf(files))};
      const registry::VersionKey id = {1, player.value(), Must(SubmitVersion(txn, player, digest))};
      Must(txn.Conclude(DecideCheck(season_, player, /*passed=*/true), txn.Begin()));
      const std::string packed = PackBotFiles(files);
      store_->bots().PutVersionPart(id, registry::VersionPart::kFiles, packed);
      store_->bots().PutVersionPart(id, registry::VersionPart::kBuild, packed);
    }
  }

  // Its matches end one by one, over `length`.
  void PlayRound(absl::Duration length) {
    std::vector<PlayerNumber> players;
    for (const PlayerNumber player : season_.roster().numbers()) players.push_back(player);
    registry::SeasonTransaction opening = Transaction();
    Must(OpenRound(opening, SeatRound(season_, std::move(players), entropy_)));
    const absl::Duration step = length / static_cast<int64_t>(season_.running().size());
    while (!season_.running().empty()) {
      writer_.Flush();
      now_ += step;
      Finish(season_.running().begin()->second);
    }
  }

  void Pass(absl::Duration span) { now_ += span; }

  // Also stores a snapshot, as a registry that had run the season would have.
  void Close() {
    writer_.Flush();
    store_->PutSeason(
        {.id = 1, .last_event = writer_.tip().event, .head = writer_.tip().head, .noted_at = now_});
    Must(store_->Commit());
    store_.reset();
    database_.reset();
    SeasonFiller(file_, /*snapshot_events=*/1).FinishSnapshot();
  }

 private:
  registry::SeasonTransaction Transaction() { return {season_, now_, entropy_, writer_}; }

  void Finish(const v1::RunningMatch& running) {
    const registry::MatchId id = {1, running.opened().match()};
    for (const v1::Seat& seat : running.opened().seats()) {
      if (seat.version() == 0) continue;
      v1::SeatLog log;
      log.set_match(id.match);
      log.mutable_id()->set_version(seat.version());
      log.mutable_id()->set_hash(
          AsString(season_.versions().Of(registry::PlayerOf(seat))[seat.version()].hash));
      store_->bots().PutBotLog(id, seat.player(), log.SerializeAsString());
    }
    const Replay replay = PlayedByWanderers(season_, running);
    const std::string file = EncodeReplay(replay);
    store_->PutPart(id, registry::MatchPart::kReplay, file);
    registry::SeasonTransaction txn = Transaction();
    Must(ScoreMatch(txn, id.match, replay.header.result(), Sha256({file}), MissedTicks(replay)));
  }

  const std::string file_;
  std::unique_ptr<registry::Database> database_;
  std::unique_ptr<registry::Store> store_;
  absl::Time now_;
  Random entropy_{SeedFromNumber(1)};
  registry::Season season_;
  const registry::LogWriter::OnEvent ignore_ = [](const v1::Event&, const registry::LogTip&) {};
  registry::LogWriter writer_{*store_, 1, {}, ignore_};
};

}  // namespace

void WritePlayedContest(const std::string& file, uint32_t players, uint32_t matches) {
  const uint32_t rounds = matches * kSeatsPlayed / players;
  PastWriter past(file, absl::Now() - absl::Minutes(rounds + 1));
  past.Create(OpenSeason().settings(), players);
  past.CheckEveryoneIn();
  for (uint32_t round = 0; round < rounds; ++round) past.PlayRound(absl::Minutes(1));
  past.Close();
}

void WritePlayedLadder(const std::string& file, uint32_t players, uint32_t matches) {
  v1::SeasonSettings ladder = LadderTemplate(absl::Now());
  ladder.set_registration(v1::REGISTRATION_OPEN);
  const uint32_t rounds = matches * kSeatsPlayed / players;
  const absl::Duration pace = absl::Hours(players) / kSeatsPlayed / ladder.matches().per_hour();
  const absl::Duration in_play = pace / 5;
  PastWriter past(file, absl::Now() - (rounds - 1) * pace - in_play - absl::Minutes(1));
  past.Create(std::move(ladder), players);
  for (uint32_t round = 0; round < rounds; ++round) {
    if (round > 0) past.Pass(pace - in_play);
    if (round * kVersionsEach % rounds < kVersionsEach) past.SubmitForEveryone();
    past.PlayRound(in_play);
  }
  past.Close();
}

}  // namespace darkforest::bench
