#include "clients/organiser/beacon.h"

#include "absl/strings/strip.h"
#include "common/core/hash.h"
#include "common/core/json.h"
#include "common/core/status.h"
#include "common/core/text.h"
#include "common/core/time_text.h"
#include "common/system/entropy.h"
#include "common/system/http_client.h"
#include "common/system/json_value.h"

namespace darkforest {
namespace {

constexpr int64_t kQuicknetGenesis = 1'692'803'367;
constexpr absl::Duration kQuicknetPeriod = absl::Seconds(3);

// A check-in waits 10 s, of which the relay and the registry need a part.
constexpr absl::Duration kLongestPeriod = absl::Seconds(7);

absl::Status BadRelay(const std::string& url, absl::string_view fault) {
  return Refusal(absl::StatusCode::kUnavailable, "bad_relay", Printable(url), " ", fault);
}

absl::StatusOr<google::protobuf::Value> AskRelay(const std::string& url) {
  DF_ASSIGN_OR_RETURN(const HttpReply reply, Fetch({.url = url, .timeout = absl::Seconds(5)}));
  if (reply.status != 200)
    return BadRelay(url, absl::StrCat("answered with HTTP status ", reply.status));
  google::protobuf::Value json;
  if (!FromJson(reply.body, json).ok())
    return BadRelay(url, "did not answer as a drand relay does");
  return json;
}

absl::StatusOr<Bytes32> FetchDrandRound(const std::string& chain_url, uint64_t round) {
  const std::string url = absl::StrCat(chain_url, "/public/", round);
  DF_ASSIGN_OR_RETURN(const google::protobuf::Value json, AskRelay(url));
  const std::string signature = FromHex(Member(json, "signature").string_value()).value_or("");
  if (WholeNumber(Member(json, "round")) != static_cast<int64_t>(round) || signature.empty()) {
    return BadRelay(url, "did not give that round's signature");
  }
  // This is the round's "randomness", a field that drand has deprecated.
  return Sha256({signature});
}

}  // namespace

Beacon::Beacon(std::string source, absl::Time genesis, absl::Duration period, ValueOfRound value_of)
    : source_(std::move(source)),
      genesis_(genesis),
      period_(period),
      value_of_(std::move(value_of)) {}

Beacon Beacon::OfSystem() {
  return {"system", absl::FromUnixSeconds(kQuicknetGenesis), kQuicknetPeriod,
          [](uint64_t /*round*/) { return SystemSeed(); }};
}

absl::StatusOr<Beacon> Beacon::OfDrand(absl::string_view relay_url, absl::string_view chain) {
  const std::string chain_url = absl::StrCat(absl::StripSuffix(relay_url, "/"), "/", chain);
  DF_ASSIGN_OR_RETURN(const google::protobuf::Value info, AskRelay(chain_url + "/info"));
  const absl::Duration period = absl::Seconds(WholeNumber(Member(info, "period")));
  if (Member(info, "hash").string_value() != chain || period <= absl::ZeroDuration()) {
    return BadRelay(chain_url, "did not describe that chain");
  }
  if (period > kLongestPeriod) {
    return Refusal(absl::StatusCode::kFailedPrecondition, "beacon_too_slow",
                   "this chain has a round every ", FormatSpan(period),
                   " and a check-in waits only 10s; use one of at most ",
                   FormatSpan(kLongestPeriod), ", such as quicknet");
  }
  return Beacon(absl::StrCat("drand:", chain),
                absl::FromUnixSeconds(WholeNumber(Member(info, "genesis_time"))), period,
                std::bind_front(FetchDrandRound, chain_url));
}

uint64_t Beacon::RoundAt(absl::Time now) const {
  return now < genesis_ ? 0 : (now - genesis_) / period_ + 1;
}

absl::Time Beacon::TimeOf(uint64_t round) const {
  return genesis_ + period_ * (static_cast<int64_t>(round) - 1);
}

absl::StatusOr<v1::RandomSet> Beacon::Draw(uint64_t round) const {
  DF_ASSIGN_OR_RETURN(const Bytes32 value, value_of_(round));
  v1::RandomSet random;
  random.set_value(AsString(value));
  random.set_round(round);
  random.set_published_at_ms(absl::ToUnixMillis(TimeOf(round)));
  random.set_source(source_);
  return random;
}

}  // namespace darkforest
