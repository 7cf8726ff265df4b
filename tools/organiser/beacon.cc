#include "tools/organiser/beacon.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/bytes.h"
#include "common/base/json.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/entropy.h"
#include "common/system/http_client.h"
#include "common/system/json_value.h"
#include "services/registry/rules/drand.h"

namespace darkforest {
namespace {

constexpr int64_t kQuicknetGenesis = 1'692'803'367;
constexpr uint32_t kQuicknetPeriodSeconds = 3;

// A relay's answer, and where it came from.
struct RelayAnswer {
  std::string Bytes(const std::string& key) const {
    return FromHex(Member(json, key).string_value()).value_or("");
  }

  template <typename... Pieces>
  absl::Status Bad(const Pieces&... fault) const {
    return Refusal(absl::StatusCode::kUnavailable, "bad_relay", origin, " ", fault...);
  }

  std::string origin;
  google::protobuf::Value json;
};

absl::StatusOr<RelayAnswer> AskRelay(const std::string& url) {
  DF_ASSIGN_OR_RETURN(const HttpReply reply, Fetch({.url = url, .timeout = absl::Seconds(5)}));
  RelayAnswer answer{.origin = Printable(url) + reply.route};
  if (reply.status != 200) return answer.Bad("answered with HTTP status ", reply.status);
  if (!FromJson(reply.body, answer.json).ok()) {
    return answer.Bad("did not answer as a drand relay does");
  }
  return answer;
}

}  // namespace

Beacon Beacon::OfSystem() {
  v1::DrandChain schedule;
  schedule.set_genesis_time(kQuicknetGenesis);
  schedule.set_period_seconds(kQuicknetPeriodSeconds);
  return {std::move(schedule), ""};
}

absl::StatusOr<Beacon> Beacon::OfDrand(absl::string_view relay_url, absl::string_view hash) {
  std::string url = absl::StrCat(absl::StripSuffix(relay_url, "/"), "/", hash);
  DF_ASSIGN_OR_RETURN(const RelayAnswer info, AskRelay(url + "/info"));
  v1::DrandChain chain;
  chain.set_genesis_time(WholeNumber(Member(info.json, "genesis_time")));
  chain.set_period_seconds(static_cast<uint32_t>(WholeNumber(Member(info.json, "period"))));
  chain.set_public_key(info.Bytes("public_key"));
  chain.set_group_hash(info.Bytes("groupHash"));
  chain.set_beacon_id(Member(Member(info.json, "metadata"), "beaconID").string_value());
  if (registry::DrandChainHash(chain) != hash || chain.period_seconds() == 0) {
    return info.Bad("gave a schedule and key that do not have that hash; use another relay");
  }
  return Beacon(std::move(chain), std::move(url));
}

uint64_t Beacon::RoundAt(absl::Time now) const {
  return now < TimeOf(1) ? 0 : (now - TimeOf(1)) / period() + 1;
}

absl::Time Beacon::TimeOf(uint64_t round) const { return registry::DrandRoundTime(chain_, round); }

absl::StatusOr<v1::RandomSet> Beacon::Draw(uint64_t round) const {
  v1::RandomSet random;
  if (url_.empty()) {
    random.set_value(AsString(SystemSeed()));
    random.set_round(round);
    random.set_published_at_ms(absl::ToUnixMillis(TimeOf(round)));
    random.set_source("system");
    return random;
  }
  DF_ASSIGN_OR_RETURN(const RelayAnswer answer, AskRelay(absl::StrCat(url_, "/public/", round)));
  random = registry::DrandValue(chain_, round, answer.Bytes("signature"));
  if (WholeNumber(Member(answer.json, "round")) != static_cast<int64_t>(round) ||
      !registry::CheckDrandValue(random).ok()) {
    return answer.Bad("did not give a signature for that round");
  }
  return random;
}

}  // namespace darkforest
