#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/events.pb.h"

// What can be known of a drand value without verifying its BLS signature. Only a relay can then say
// whether the signature is the chain's.
namespace darkforest::registry {

// The hash that names `chain`, in hex. It covers the schedule, so nobody can move a round's time.
std::string DrandChainHash(const v1::DrandChain& chain);

// The hash in a source such as "drand:52db...", if it is one.
std::optional<std::string> DrandChainIn(absl::string_view source);

absl::Time DrandRoundTime(const v1::DrandChain& chain, uint64_t round);

// The value of a round that has this signature.
v1::RandomSet DrandValue(const v1::DrandChain& chain, uint64_t round, absl::string_view signature);

// Refuses, with `invalid_random`, a value that is not what its chain, round and signature give.
absl::Status CheckDrandValue(const v1::RandomSet& random);

// The same for any value that claims to be drand's. Under version 1 of the rules it may come with
// neither chain nor signature.
absl::Status CheckDrandClaim(const v1::RandomSet& random, uint32_t rules_version);

}  // namespace darkforest::registry
