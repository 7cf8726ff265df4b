#pragma once

#include "darkforest/v1/hosting_service.pb.h"
#include "services/match/replay/replay.h"

namespace darkforest::host {

using Seats = google::protobuf::RepeatedPtrField<v1::Seat>;

// A match's seats under their present names. Its replay keeps those that it opened with.
inline const Seats& PresentSeats(const Replay& replay, const v1::MatchAccess& access) {
  const Seats& opened = replay.header.seats();
  return access.renamed_seats_size() == opened.size() ? access.renamed_seats() : opened;
}

}  // namespace darkforest::host
