#include "tests/simulation/world/simulation.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/registry/log/season_time.h"
#include "tests/simulation/world/match_service.h"
#include "tests/simulation/world/memory_database.h"
#include "tests/simulation/world/network.h"
#include "tests/simulation/world/organiser.h"
#include "tests/simulation/world/replica.h"
#include "tests/simulation/world/runner.h"
#include "tests/simulation/world/world.h"

namespace darkforest::simulation {
namespace {

constexpr absl::Duration kStorm = absl::Seconds(25);
// Longer than a lease and the time to renew it, and than a host waits for the registry.
constexpr absl::Duration kLongestFault = absl::Seconds(12);
constexpr absl::Duration kTimeToFinish = absl::Minutes(3);

// Runs the processes of one seed, and brings trouble on them.
class Cluster {
 public:
  explicit Cluster(World& world) : world_(world), replicas_(2 + world.random.Below(2)) {
    database_.give_others_a_turn = [this] {
      if (world_.calm || !world_.Chance(50)) return;
      if (const auto& other = replicas_[world_.random.Below(replicas_.size())]) other->TakeATurn();
    };
    for (size_t replica = 0; replica < replicas_.size(); ++replica) StartReplica(replica);
    for (uint32_t left = 2 + world_.random.Below(2); left > 0; --left) {
      StartService(absl::StrCat("host-", left));
    }
    runners_.resize(world.takes_submissions ? 1 + world.random.Below(2) : 0);
    for (size_t runner = 0; runner < runners_.size(); ++runner) StartRunner(runner);
  }

  Outcome Run() {
    Organiser organiser(world_, network_, services_, database_);
    Storm();
    const absl::Time deadline = world_.timeline.Now() + kTimeToFinish;
    while (!organiser.finished() && world_.timeline.Now() < deadline) {
      world_.timeline.RunFor(absl::Seconds(1));
    }
    if (!organiser.finished()) world_.witness.Object("stalled", "the season did not finish");
    const absl::Status verdict = world_.witness.Judge(*database_.Inspect(), Standings());
    return {verdict, database_.seasons[1].head, world_.witness.tally};
  }

 private:
  void Storm() {
    // A kind of fault that is left out of some seeds lets the others reach further.
    const auto rate = [this](uint32_t most) {
      return world_.Chance(300) ? 0 : world_.random.Below(most);
    };
    world_.fault_rates = {.lost_message = rate(60),
                          .repeated_message = rate(200),
                          .slow_message = rate(60),
                          .failed_commit = rate(100),
                          .failed_read = rate(10)};
    longest_lull_ = absl::Seconds(1) + world_.UpTo(absl::Seconds(8));
    world_.has_restore ? StrikeAroundARestore() : StrikeFor(kStorm);
    world_.fault_rates = {};
    world_.calm = true;
    database_.down_until = absl::InfinitePast();
  }

  void StrikeFor(absl::Duration span) {
    const absl::Time end = world_.timeline.Now() + span;
    while (world_.timeline.Now() < end) {
      world_.timeline.RunFor(world_.UpTo(longest_lull_));
      Strike();
      if (!runners_.empty() && world_.Chance(400)) StrikeARunner();
    }
  }

  void StrikeAroundARestore() {
    world_.timeline.RunFor(world_.UpTo(absl::Seconds(12)));
    if (database_.seasons.empty()) return StrikeFor(kStorm);
    world_.witness.NoteBackup(*database_.Inspect());
    const Tables backup = database_;
    StrikeFor(world_.UpTo(absl::Seconds(20)));
    Restore(backup);
    StrikeFor(kStorm);
  }

  // Takes one of the ways back in time in which the registry promises to reuse nothing.
  void Restore(Tables backup) {
    registry::SeasonRow& row = backup.seasons.at(1);
    if (world_.sabotage == Sabotage::kHiddenRestore) {
      database_.clock_offset = row.noted_at - row.clock_lead - world_.timeline.Now();
    } else if (world_.Chance(800) && AllReplicasHaveReadPast(row.last_event)) {
      world_.rewound = true;
      ++world_.witness.tally["restores under running registries"];
    } else if (world_.Chance(500) &&
               registry::SteadyTime(row, database_.Now()) - row.noted_at > kOutageAfter) {
      ++world_.witness.tally["restores by copying files"];
    } else {
      row.from_backup = true;
      backup.hosts.clear();
      ++world_.witness.tally["restores by command"];
    }
    world_.witness.NoteRestore(*database_.Inspect());
    static_cast<Tables&>(database_) = std::move(backup);
    world_.restored = true;
    for (size_t replica = 0; replica < replicas_.size() && !world_.rewound; ++replica) {
      KillReplica(replica, world_.UpTo(absl::Seconds(1)));
    }
  }

  bool AllReplicasHaveReadPast(uint64_t event) {
    return database_.seasons.at(1).last_event > event &&
           std::ranges::all_of(replicas_, [](const std::unique_ptr<Replica>& replica) {
             return replica && replica->process().running() && replica->Standings().ok();
           });
  }

  void Strike() {
    const absl::Duration span = world_.UpTo(kLongestFault);
    const size_t replica = world_.random.Below(replicas_.size());
    auto& [address, service] = *std::next(services_.begin(), world_.random.Below(services_.size()));
    const Task end_service = [this, address = address, span] { KillService(address, span); };
    ++world_.witness.tally["strikes"];
    // After a restore only hosts are struck, so that what shows it to the registries is not lost.
    switch (world_.restored ? 2 + world_.random.Below(4) : world_.random.Below(8)) {
      case 0:
        return KillReplica(replica, span);
      case 1:
        return replicas_[replica] ? replicas_[replica]->process().Freeze(span) : void();
      case 2:
        return end_service();
      case 3:
        return service ? service->Stop(end_service) : void();
      case 4:
        return service ? service->process().Freeze(span) : void();
      case 5:
        return service ? service->process().CutOff(span) : void();
      case 6:
        database_.clock_offset += world_.Chance(500) ? span : -span;
        return;
      default:
        database_.down_until = world_.timeline.Now() + span;
    }
  }

  void StrikeARunner() {
    const absl::Duration span = world_.UpTo(kLongestFault);
    const size_t runner = world_.random.Below(runners_.size());
    if (!runners_[runner]) return;
    if (world_.Chance(500)) return runners_[runner]->process().Freeze(span);
    runners_[runner].reset();
    world_.timeline.After(span, [this, runner] { StartRunner(runner); });
  }

  void StartRunner(size_t runner) {
    runners_[runner] = std::make_unique<Runner>(world_, network_, services_);
  }

  void StartReplica(size_t replica) {
    replicas_[replica] = std::make_unique<Replica>(world_, database_, [this, replica] {
      world_.timeline.After({}, [this, replica] { KillReplica(replica, absl::Seconds(1)); });
    });
  }

  void KillReplica(size_t replica, absl::Duration absence) {
    if (!std::exchange(replicas_[replica], nullptr)) return;
    world_.timeline.After(absence, [this, replica] { StartReplica(replica); });
  }

  void StartService(const std::string& address) {
    services_[address] = std::make_unique<MatchService>(world_, network_, address);
  }

  void KillService(const std::string& address, absl::Duration absence) {
    if (!std::exchange(services_[address], nullptr)) return;
    world_.timeline.After(absence, [this, address] { StartService(address); });
  }

  // As each running replica shows them. The first pass decides the writes that they still hold.
  std::vector<v1::ListStandingsResponse> Standings() {
    std::vector<v1::ListStandingsResponse> tables;
    for (int pass = 0; pass < 2; ++pass) {
      tables.clear();
      for (const std::unique_ptr<Replica>& replica : replicas_) {
        if (!replica || !replica->process().running()) continue;
        const absl::StatusOr<v1::ListStandingsResponse> table = replica->Standings();
        table.ok() ? tables.push_back(*table)
                   : world_.witness.Object("stalled", table.status().message());
      }
    }
    return tables;
  }

  World& world_;
  MemoryDatabase database_{world_};
  Replicas replicas_;
  Network network_{world_, database_, replicas_};
  MatchServices services_;
  // Null where one is down.
  std::vector<std::unique_ptr<Runner>> runners_;
  absl::Duration longest_lull_;
};

}  // namespace

Outcome Simulate(uint64_t seed, Sabotage sabotage) {
  World world(seed, sabotage);
  return Cluster(world).Run();
}

}  // namespace darkforest::simulation
