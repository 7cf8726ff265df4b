#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "services/registry/rules/decisions.h"

// The rules of what the admin decides as a referee. They are decisions as in decisions.h.
namespace darkforest::registry {

// Refuses with `old_rules` a season under rules 1, which have no such `ruling`.
absl::Status CheckRulesAllow(const Season& season, absl::string_view ruling);

// Refuses with `finalised`, or with `ended` for a season under rules 1.
absl::Status CheckResultsMayChange(const Season& season);

Decision DecideBan(const Season& season, PlayerNumber player, absl::string_view reason);
Decision DecideUnban(const Season& season, PlayerNumber player, absl::string_view reason);
Decision DecideAdjustment(const Season& season, PlayerNumber player, int64_t points,
                          absl::string_view reason);
Decision DecideFinalising(const Season& season, absl::string_view reason);

// These two change no result, so they are allowed in a finalised season too.
Decision DecideRenaming(const Season& season, PlayerNumber player, absl::string_view name,
                        absl::string_view reason);
Decision DecideAnnouncement(const Season& season, absl::string_view text);

}  // namespace darkforest::registry
