#include "tests/bench/bench.h"

#include <cstdlib>
#include <ctime>
#include <iostream>

#include "absl/time/clock.h"
#include "common/base/check.h"

namespace darkforest::bench {

void Must(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << status.message() << "\n";
  std::abort();
}

double CpuSeconds(int process) {
  clockid_t clock = 0;
  timespec time{};
  DF_CHECK(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

double SecondsSince(absl::Time start) { return absl::ToDoubleSeconds(absl::Now() - start); }

double PerCpuSecond(const Options& options, absl::FunctionRef<uint64_t()> work) {
  std::vector<double> rates(options.samples());
  for (double& rate : rates) {
    const absl::Time end = absl::Now() + options.sample_time();
    const double began = CpuSeconds();
    uint64_t items = 0;
    while (absl::Now() < end) items += work();
    rate = items / (CpuSeconds() - began);
  }
  return Median(rates);
}

v1::MatchSettings Harmless() {
  v1::MatchSettings settings;
  settings.mutable_player()->set_armor(1000);
  settings.mutable_items()->mutable_mine()->set_count(0);
  settings.mutable_items()->mutable_foil()->set_percent(0);
  return settings;
}

v1::CreateSeasonRequest OpenSeason() {
  v1::CreateSeasonRequest request;
  v1::SeasonSettings& settings = *request.mutable_settings();
  settings.set_name("Bench");
  settings.set_start(absl::ToUnixSeconds(absl::Now()));
  settings.set_mode(v1::MODE_FOREVER);
  settings.set_registration(v1::REGISTRATION_OPEN);
  settings.mutable_check_in()->set_disqualification_chance(0);
  settings.mutable_check_in()->set_outcome_unit_seconds(1);
  settings.mutable_check_in()->set_outage_credit(false);
  return request;
}

}  // namespace darkforest::bench
