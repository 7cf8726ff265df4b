#pragma once

#include <cstddef>
#include <cstdint>

// Every limit that a caller can meet, each set above real use. The ranges of settings are in
// setting_ranges.cc. docs/limits.md lists both.
namespace darkforest::limits {

// Messages. Only the admin's and the hosts' may be as large as the first two.
inline constexpr int kRequestBytes = 4 << 20;
inline constexpr int kHostingMessageBytes = 64 << 20;
inline constexpr int kPlayerMessageBytes = 16 << 10;
inline constexpr int kPracticeMessageBytes = 512 << 10;
inline constexpr size_t kChainTextBytes = 1024;
inline constexpr uint32_t kDefaultPageSize = 100;
inline constexpr uint32_t kPageSize = 1000;
inline constexpr size_t kReplayChunkBytes = 1 << 20;

// Calls: how many may come at once, and how many each second after that. A peer is an IP address.
inline constexpr int kCallBurstPerToken = 2000;
inline constexpr int kCallRatePerToken = 200;
inline constexpr int kCallBurstPerPeer = 10'000;
inline constexpr int kCallRatePerPeer = 2000;
inline constexpr int kRegistrationBurstPerPeer = 2000;
inline constexpr int kRegistrationRatePerPeer = 1;

// Calls that may be waiting at once in one registry, for its database or for a CTFd site.
inline constexpr size_t kQueuedCalls = 50'000;
inline constexpr size_t kQueuedCtfdLookups = 256;

// Streams. One is silent until its first message comes.
inline constexpr int kStreamsPerToken = 32;
inline constexpr int kPublicStreamsPerPeer = 1000;
inline constexpr int kSilentStreamsPerPeer = 1000;
inline constexpr int kSilentStreamSeconds = 10;
inline constexpr int kStreamsPerConnection = 4096;
inline constexpr size_t kStreamQueueBytes = 4 << 20;

// Connections. One is idle while it has no stream open.
inline constexpr int kIdleConnectionsPerPeer = 1000;
// Everyone's unfinished and unread messages. It lets one of 100 MB get its refusal.
inline constexpr int64_t kHoardedBytes = 128 << 20;
inline constexpr size_t kGrpcMemoryBytes = 512 << 20;

// Text, in characters.
inline constexpr size_t kNameLength = 64;
inline constexpr size_t kReasonLength = 500;
inline constexpr size_t kRequestIdLength = 64;

// Matches.
inline constexpr int kMapSide = 500;
inline constexpr uint32_t kSeats = 200;
inline constexpr uint32_t kTicks = 10'000;
inline constexpr uint32_t kSteps = 32;
inline constexpr uint32_t kItemsOfOneKind = 5000;

// Seasons.
inline constexpr uint32_t kPlayersPerSeason = 2'000'000;
inline constexpr int kInvitesPerCall = 10'000;
inline constexpr size_t kIssuedTokensPerSeason = 1000;
inline constexpr int64_t kTreasury = 1'000'000'000'000'000;

// Practice.
inline constexpr uint32_t kPracticeSeats = 4096;
inline constexpr size_t kPracticeBytes = size_t{2} << 30;
// On a contest server: one player's streams and memory, and everyone's memory.
inline constexpr int kPracticeStreamsPerPlayer = 4;
inline constexpr size_t kPracticeBytesPerPlayer = 64 << 20;
inline constexpr size_t kPracticeBytesPerServer = 512 << 20;

// Live matches.
inline constexpr uint32_t kRefusalsPerTick = 16;
inline constexpr size_t kUnreadPlayMessages = 256;
// Of one match, besides spectators and the admin.
inline constexpr int kPublicWatchers = 256;

// Submitted bots. A season sets its own limit on an upload, up to the first.
inline constexpr int64_t kUploadBytes = 16 << 20;
inline constexpr int kUploadFiles = 1000;
inline constexpr size_t kBotPathBytes = 255;
// One player's versions: how many, and their size in all as a multiple of the season's limit.
inline constexpr uint32_t kVersionsPerPlayer = 500;
inline constexpr int64_t kUploadsStoredPerPlayer = 50;
// A bot's folder after its build.
inline constexpr int64_t kBuildBytes = 48 << 20;
inline constexpr int kBuildFiles = 5000;
// What is kept of a build's output, and of a bot's in one match.
inline constexpr size_t kBotOutputBytes = 16 << 10;
// A runner that sends nothing for this long loses its matches and its checks.
inline constexpr int kRunnerLeaseSeconds = 5;

// Files that people write.
inline constexpr size_t kSeasonFileBytes = 1 << 20;
inline constexpr size_t kMapFileBytes = 1 << 20;
inline constexpr size_t kTeamListBytes = 16 << 20;

// The web page's server.
inline constexpr size_t kWebJsonBytes = 8 << 10;
inline constexpr size_t kWebReplayBytes = 4 << 20;
inline constexpr uint32_t kCtftimeLines = 100'000;

}  // namespace darkforest::limits
