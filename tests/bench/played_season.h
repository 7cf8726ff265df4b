#pragma once

#include <cstdint>
#include <string>

namespace darkforest::bench {

// Each of these writes a season with a past into a new SQLite file, by the registry's own rules.
// Its players are "player 1" and so on. They meet in matches of ten seats, in which wanderers play
// for them for 30 ticks, so its export passes an audit.

// A survival season in which everyone has checked in once.
void WritePlayedContest(const std::string& file, uint32_t players, uint32_t matches);

// The shipped ladder, waiting for its pace. Everyone has submitted four versions in the course of
// it, and every replay and every bot's log has been kept.
void WritePlayedLadder(const std::string& file, uint32_t players, uint32_t matches);

}  // namespace darkforest::bench
