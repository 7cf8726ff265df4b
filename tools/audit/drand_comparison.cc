#include "tools/audit/drand_comparison.h"

#include <atomic>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "services/registry/rules/drand.h"
#include "tools/organiser/beacon.h"

namespace darkforest::audit {
namespace {

constexpr int kLookupsAtOnce = 8;
// One lost reply among thousands must not undo the rest.
constexpr int kTriesPerLookup = 4;

absl::Status CompareValue(const Beacon& beacon, const v1::RandomSet& logged) {
  absl::StatusOr<v1::RandomSet> published = beacon.Draw(logged.round());
  for (int tries = 1; !published.ok() && tries < kTriesPerLookup; ++tries) {
    absl::SleepFor(absl::Milliseconds(250) * tries * tries);
    published = beacon.Draw(logged.round());
  }
  DF_RETURN_IF_ERROR(published.status());
  const bool same_value = published->value() == logged.value();
  if (same_value && published->published_at_ms() == logged.published_at_ms()) {
    return absl::OkStatus();
  }
  return Refusal(absl::StatusCode::kDataLoss, "wrong_beacon", "round ", logged.round(),
                 " decided a roll, and the relay gives it another ", same_value ? "time" : "value",
                 " than the log does");
}

absl::Status CompareValues(const Beacon& beacon, const v1::SequencerSource& source,
                           absl::FunctionRef<void()> on_value) {
  std::atomic<int> next = 0;
  const auto compare_some = [&] {
    for (int i = next++; i < source.unproved_values_size(); i = next++) {
      if (absl::Status status = CompareValue(beacon, source.unproved_values(i)); !status.ok()) {
        next = source.unproved_values_size();
        return status;
      }
      on_value();
    }
    return absl::OkStatus();
  };
  std::vector<std::future<absl::Status>> lookups(kLookupsAtOnce);
  for (auto& lookup : lookups) lookup = std::async(std::launch::async, compare_some);
  absl::Status status;
  for (auto& lookup : lookups) status.Update(lookup.get());
  return status;
}

}  // namespace

uint64_t CountDrandValues(const v1::AuditReport& report) {
  uint64_t count = 0;
  for (const v1::SequencerSource& source : report.sequencer_sources()) {
    if (registry::DrandChainIn(source.source())) count += source.unproved_values_size();
  }
  return count;
}

absl::Status CompareWithDrand(absl::string_view relay_url, v1::AuditReport& report,
                              absl::FunctionRef<void()> on_value) {
  for (v1::SequencerSource& source : *report.mutable_sequencer_sources()) {
    const std::optional<std::string> hash = registry::DrandChainIn(source.source());
    if (!hash) continue;
    DF_ASSIGN_OR_RETURN(const Beacon beacon, At("the log's drand chain cannot be looked up",
                                                Beacon::OfDrand(relay_url, *hash)));
    DF_RETURN_IF_ERROR(At(source.source(), CompareValues(beacon, source, on_value)));
    source.set_values_compared(source.unproved_values_size());
    source.clear_unproved_values();
  }
  return absl::OkStatus();
}

}  // namespace darkforest::audit
