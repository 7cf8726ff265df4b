#include "services/match/replay/replay.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/bytes.h"
#include "common/base/check.h"
#include "common/base/compress.h"
#include "common/base/hash.h"
#include "common/base/status.h"

namespace darkforest {
namespace {

constexpr absl::string_view kMagic = "DFREPLAY";
// A replay with no notes keeps the first format, so a contest's files and their hashes never
// change.
constexpr uint32_t kPlainVersion = 1;
constexpr uint32_t kVersionWithNotes = 2;

// What comes before the body. Numbers are little-endian, as Random requires the machine to be.
struct Preamble {
  std::array<uint8_t, 8> magic;
  uint32_t version;
  uint32_t body_bytes;
  Bytes32 body_hash;
};
static_assert(sizeof(Preamble) == 48);

// The largest map and the longest names fill a third of this.
constexpr size_t kMostHeaderBytes = 1 << 20;

template <typename... Pieces>
absl::Status Unreadable(absl::string_view reason, const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kDataLoss, reason, sentence...);
}

absl::StatusOr<std::string> TakeSection(absl::string_view& body, size_t most_bytes) {
  absl::StatusOr<std::string> section = TakeCompressed(body, most_bytes);
  if (section.ok()) return section;
  if (absl::IsDataLoss(section.status())) {
    return InvalidReplay("a section ", section.status().message());
  }
  return Unreadable("replay_too_large", "a section unpacks to more than the ", most_bytes,
                    " bytes that its match could need");
}

struct Body {
  absl::string_view sections;
  bool has_notes = false;
};

// The body, once the preamble has shown it to be whole.
absl::StatusOr<Body> CheckedBody(absl::string_view file) {
  if (file.empty() || !absl::StartsWith(kMagic, file.substr(0, kMagic.size()))) {
    return Unreadable("not_a_replay", "this is not a replay; `darkforest replay get` fetches one");
  }
  if (file.size() > kMostReplayBytes) {
    return Unreadable("replay_too_large", "a replay has at most ", kMostReplayBytes, " bytes");
  }
  Preamble preamble{};
  std::memcpy(&preamble, file.data(), std::min(file.size(), sizeof preamble));
  if (preamble.version > kVersionWithNotes) {
    return Unreadable("replay_too_new", "this replay has format ", preamble.version,
                      " and this build reads up to ", kVersionWithNotes, "; upgrade darkforest");
  }
  if (file.size() < sizeof preamble + preamble.body_bytes) {
    return Unreadable("replay_cut", "this replay is cut short after ", file.size(),
                      " bytes; fetch it again");
  }
  const absl::string_view body = file.substr(sizeof preamble);
  if (preamble.version < kPlainVersion || body.size() != preamble.body_bytes ||
      Sha256({body}) != preamble.body_hash) {
    return Unreadable("replay_altered",
                      "this replay was altered, and no longer fits its checksum; fetch it again");
  }
  return Body{body, preamble.version == kVersionWithNotes};
}

absl::StatusOr<Notes> TakeNotes(absl::string_view& body, const v1::ReplayHeader& header) {
  if (header.season() != 0) return InvalidReplay("a contest's replay has no notes");
  DF_ASSIGN_OR_RETURN(std::string section, TakeSection(body, Notes::kMostBytes));
  return Notes::FromSection(std::move(section), header.result().ticks(), header.seats_size());
}

absl::StatusOr<v1::ReplayHeader> TakeHeader(absl::string_view& body) {
  DF_ASSIGN_OR_RETURN(const std::string bytes, TakeSection(body, kMostHeaderBytes));
  v1::ReplayHeader header;
  if (!header.ParseFromString(bytes)) return InvalidReplay("its header does not parse");
  DF_RETURN_IF_ERROR(OpenMatch(header).status());
  if (header.result().seats_size() != header.seats_size() ||
      header.result().ticks() > header.settings().ticks()) {
    return InvalidReplay("its result does not fit its seats and ticks");
  }
  return header;
}

}  // namespace

std::string EncodeReplay(const Replay& replay) {
  std::string body;
  body += Compress(replay.header.SerializeAsString());
  for (const std::string& column : replay.ticks.columns()) body += Compress(column);
  const bool has_notes = !replay.notes.section().empty();
  if (has_notes) body += Compress(replay.notes.section());
  const Preamble preamble = {*FromBytes<std::array<uint8_t, 8>>(kMagic),
                             has_notes ? kVersionWithNotes : kPlainVersion,
                             static_cast<uint32_t>(body.size()), Sha256({body})};
  return absl::StrCat(absl::string_view(reinterpret_cast<const char*>(&preamble), sizeof preamble),
                      body);
}

absl::StatusOr<Replay> DecodeReplay(absl::string_view file) {
  DF_ASSIGN_OR_RETURN(const Body checked, CheckedBody(file));
  absl::string_view body = checked.sections;
  DF_ASSIGN_OR_RETURN(v1::ReplayHeader header, TakeHeader(body));
  const size_t seat_ticks = size_t{header.result().ticks()} * header.seats_size();
  TickLog::Columns columns;
  for (int i = 0; i < TickLog::kColumnCount; ++i) {
    const size_t most_bytes =
        seat_ticks * TickLog::MostBytesPerSeatTick(static_cast<TickLog::Column>(i));
    DF_ASSIGN_OR_RETURN(columns[i], TakeSection(body, most_bytes));
  }
  DF_ASSIGN_OR_RETURN(Notes notes, checked.has_notes ? TakeNotes(body, header) : Notes());
  if (!body.empty()) return InvalidReplay("it goes on after its last section");
  DF_ASSIGN_OR_RETURN(TickLog ticks, TickLog::FromColumns(std::move(columns), seat_ticks,
                                                          header.settings().max_steps()));
  return Replay{std::move(header), std::move(ticks), std::move(notes)};
}

}  // namespace darkforest
