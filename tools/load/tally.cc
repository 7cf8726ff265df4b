#include "tools/load/tally.h"

#include "absl/strings/ascii.h"
#include "clients/cpp/client_options.h"
#include "common/base/status.h"

namespace darkforest::load {
namespace {

std::string ReasonOrCode(const absl::Status& status) {
  const absl::string_view reason = ReasonOf(status);
  return reason.empty() ? absl::AsciiStrToLower(absl::StatusCodeToString(status.code()))
                        : std::string(reason);
}

}  // namespace

bool Tally::ShouldRetry(const absl::Status& status) {
  const bool is_final = IsFinalRefusal(status);
  is_final ? Fail(status) : CountRetry(status);
  return !is_final;
}

void Tally::CountRetry(const absl::Status& status) { ++retries[ReasonOrCode(status)]; }

void Tally::Fail(const absl::Status& status) {
  if (failures.empty()) first_failure = std::string(status.message());
  ++failures[ReasonOrCode(status)];
}

v1::LoadReport Tally::Report() const {
  v1::LoadReport report;
  report.set_seconds(absl::ToDoubleSeconds(absl::Now() - began));
  report.set_registered(registered);
  report.set_check_ins(check_ins);
  report.set_playing(playing);
  report.set_seats_taken(seats_taken);
  report.set_reconnections(reconnections);
  report.set_views(views);
  report.set_chains_accepted(chains_accepted);
  report.set_chains_late(chains_late);
  report.set_views_missed(views_missed);
  report.set_survivals(survivals);
  report.set_deaths(deaths);
  report.mutable_retries()->insert(retries.begin(), retries.end());
  report.mutable_failures()->insert(failures.begin(), failures.end());
  report.set_first_failure(first_failure);
  return report;
}

}  // namespace darkforest::load
