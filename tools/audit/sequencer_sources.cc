#include "tools/audit/sequencer_sources.h"

#include "absl/time/time.h"
#include "services/registry/rules/drand.h"

namespace darkforest::audit {

void SequencerSources::Observe(const registry::Season& season, const v1::Event& event) {
  if (!event.has_checked_in() || season.facts().released() == 0) return;
  const v1::RandomSet& random = season.facts().random();
  v1::SequencerSource& source = sources_[random.source()];
  source.set_source(random.source());
  source.set_rolls(source.rolls() + 1);

  const absl::Time arrival = absl::FromUnixMillis(season.check_in_queue().front().arrived_at_ms());
  if (random.has_drand_chain() && random.round() > 1 &&
      arrival < registry::DrandRoundTime(random.drand_chain(), random.round() - 1)) {
    source.set_rolls_past_a_round(source.rolls_past_a_round() + 1);
  }

  const auto& values = source.unproved_values();
  if (!values.empty() && values.rbegin()->round() == random.round() &&
      values.rbegin()->published_at_ms() == random.published_at_ms()) {
    return;
  }
  v1::RandomSet& value = *source.add_unproved_values();
  value.set_value(random.value());
  value.set_round(random.round());
  value.set_published_at_ms(random.published_at_ms());
}

void SequencerSources::AddTo(v1::AuditReport& report) const {
  for (const auto& [name, source] : sources_) *report.add_sequencer_sources() = source;
}

}  // namespace darkforest::audit
