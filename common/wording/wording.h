#pragma once

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "darkforest/v1/events.pb.h"
#include "darkforest/v1/registry_service.pb.h"

// The API's messages in words. Users' text in them has been through Printable.
namespace darkforest {

// "1 point" and "2 points". `plural` is for a noun that takes more than an s.
std::string Counted(int64_t count, absl::string_view noun, absl::string_view plural = "");

// A span of seconds to its two largest units, such as "3d4h" or "12m5s".
std::string RoughSpan(int64_t seconds);

// Unix seconds in UTC, and how far they are from `now`: "2027-03-01T01:00:00Z (in 3h20m)".
std::string DescribeTime(int64_t time, int64_t now);

// What follows a name, such as "missed the deadline" or "was killed by alice".
std::string DescribeOut(v1::OutCause cause);
std::string DescribeDeath(v1::DeathCause cause, absl::string_view killer);

// Whether a season has ended, and its results may still change.
bool IsProvisional(const v1::Season& season);

// How a player stands, such as "active" or "out: rolled a 0".
std::string DescribeStatus(const v1::Player& player);

// Who is in a season, such as "3 of 5 players still in". It says nothing of who is online.
std::string DescribeField(const v1::Season& season);

// How a season stands, such as "running, 3 of 5 players still in".
std::string DescribeState(const v1::Season& season);

// Who gained what, best first, such as "alice +3, bob +1".
std::string DescribeAwards(const google::protobuf::RepeatedPtrField<v1::Award>& awards);

// What follows a name, such as "rolled +3; next deadline in 1d3h". `time` is the check-in's.
std::string DescribeCheckIn(const v1::CheckedIn& check_in, int64_t time);

// One line with no full stop, such as "alice joined".
std::string DescribeEvent(const v1::Event& event);

}  // namespace darkforest
