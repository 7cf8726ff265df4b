#include "services/registry/rules/drand.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/base/bytes.h"
#include "common/base/hash.h"
#include "services/registry/rules/refusals.h"

namespace darkforest::registry {
namespace {

constexpr absl::string_view kDrandPrefix = "drand:";
constexpr size_t kLongestBeaconId = 64;
// The bytes in a key and in its signatures, on BLS12-381 and on BN254, each either way round.
constexpr std::array<std::pair<size_t, size_t>, 4> kDrandSchemes = {
    {{96, 48}, {48, 96}, {128, 64}, {64, 128}}};

std::string BigEndianBytes(uint64_t number, size_t size) {
  std::string bytes(size, '\0');
  for (size_t i = size; i-- > 0; number >>= 8) bytes[i] = static_cast<char>(number);
  return bytes;
}

// What is wrong with a value that claims to be drand's, if anything.
absl::string_view DrandFault(const v1::RandomSet& random) {
  const v1::DrandChain& chain = random.drand_chain();
  if (!random.has_drand_chain() || random.signature().empty()) {
    return "lacks its chain or its signature; send both, as this release's sequencer does";
  }
  if (chain.period_seconds() == 0 || !FromBytes(chain.group_hash()) ||
      chain.beacon_id().size() > kLongestBeaconId) {
    return "describes no drand chain";
  }
  const std::pair sizes(chain.public_key().size(), random.signature().size());
  if (std::ranges::find(kDrandSchemes, sizes) == kDrandSchemes.end()) {
    return "has a signature whose length does not fit its chain's key";
  }
  const v1::RandomSet derived = DrandValue(chain, random.round(), random.signature());
  if (random.source() != derived.source()) return "has a chain whose hash is not its source's";
  if (random.value() != derived.value()) return "is not the SHA-256 of its signature";
  if (random.round() == 0 || random.published_at_ms() != derived.published_at_ms()) {
    return "is not dated at its round's time";
  }
  return "";
}

}  // namespace

std::string DrandChainHash(const v1::DrandChain& chain) {
  // drand's first chain had no name when it was hashed.
  const std::string name = chain.beacon_id() == "default" ? "" : chain.beacon_id();
  return ToHex(AsView(
      Sha256({BigEndianBytes(chain.period_seconds(), 4), BigEndianBytes(chain.genesis_time(), 8),
              chain.public_key(), chain.group_hash(), name})));
}

std::optional<std::string> DrandChainIn(absl::string_view source) {
  if (!absl::ConsumePrefix(&source, kDrandPrefix)) return std::nullopt;
  const std::string hash = FromHex(source).value_or("");
  return FromBytes(hash) ? std::optional(ToHex(hash)) : std::nullopt;
}

absl::Time DrandRoundTime(const v1::DrandChain& chain, uint64_t round) {
  // Times and spans saturate, so that no huge round can wrap around to the present.
  const auto periods = static_cast<int64_t>(std::min<uint64_t>(round, INT64_MAX)) - 1;
  return absl::FromUnixSeconds(chain.genesis_time()) +
         absl::Seconds(int64_t{chain.period_seconds()}) * periods;
}

v1::RandomSet DrandValue(const v1::DrandChain& chain, uint64_t round, absl::string_view signature) {
  v1::RandomSet random;
  random.set_value(AsString(Sha256({signature})));
  random.set_round(round);
  random.set_published_at_ms(absl::ToUnixMillis(DrandRoundTime(chain, round)));
  random.set_source(absl::StrCat(kDrandPrefix, DrandChainHash(chain)));
  random.set_signature(std::string(signature));
  *random.mutable_drand_chain() = chain;
  return random;
}

absl::Status CheckDrandValue(const v1::RandomSet& random) {
  const absl::string_view fault = DrandFault(random);
  return fault.empty() ? absl::OkStatus() : Invalid("invalid_random", "this drand value ", fault);
}

absl::Status CheckDrandClaim(const v1::RandomSet& random, uint32_t rules_version) {
  const bool has_evidence = random.has_drand_chain() || !random.signature().empty();
  const bool needs_it = rules_version >= 2 && absl::StartsWithIgnoreCase(random.source(), "drand");
  return has_evidence || needs_it ? CheckDrandValue(random) : absl::OkStatus();
}

}  // namespace darkforest::registry
