#include "tests/simulation/world/sabotage.h"

#include <memory>

#include "common/base/check.h"
#include "services/registry/leases/lease.h"
#include "services/registry/log/event_reader.h"
#include "services/registry/log/log_rows.h"

namespace darkforest::simulation {
namespace {

// Appends the match's score as a dispatcher would, with a sound chain.
void ScoreAgain(registry::Store& store, registry::MatchId match) {
  DF_CHECK(store.Begin().ok());
  registry::SeasonRow row = store.LockSeason(match.season).value();
  registry::EventReader reader(store, match.season);
  v1::Event event;
  for (uint64_t number = row.last_event; event.match_scored().match() != match.match; --number) {
    event = reader.Event(number).value();
  }
  event.set_number(row.last_event + 1);
  event.set_time(reader.Event(row.last_event)->time());

  const registry::LogWriter::OnEvent ignore = [](const auto&...) {};
  registry::LogWriter writer(store, match.season, {row.last_event, row.head}, ignore);
  writer.Append(event, {});
  writer.Flush();
  row.last_event = writer.tip().event;
  row.head = writer.tip().head;
  store.PutSeason(row);
  DF_CHECK(store.Commit().ok());
}

}  // namespace

void Tamper(MemoryDatabase& database, v1::StoreTicksRequest& request) {
  const Sabotage sabotage = database.world.sabotage;
  for (v1::TickWrite& write : *request.mutable_writes()) {
    const auto found = database.leases.find(registry::IdOf(write.lease()));
    if (found == database.leases.end()) continue;
    const registry::LeaseRow& lease = found->second;
    if (sabotage == Sabotage::kNoFencing) write.mutable_lease()->set_fence(lease.fence);
    if (sabotage == Sabotage::kResultPostedTwice && write.has_result() &&
        lease.state == registry::LeaseState::kScored) {
      ScoreAgain(*database.Inspect(), lease.id);
    }
  }
}

}  // namespace darkforest::simulation
