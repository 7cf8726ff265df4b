#include "services/match/replay/tick_log.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/game/limits.h"

namespace darkforest {
namespace {

constexpr size_t kVarintBytes = 5;

// Protobuf's varint: seven bits a byte, lowest first.
void AppendVarint(std::string& column, uint32_t number) {
  for (; number >= 0x80; number >>= 7) column.push_back(static_cast<char>(number | 0x80));
  column.push_back(static_cast<char>(number));
}

// Reads a column's varints. Past its end or a malformed one, it gives zeros and is no longer ok.
class ColumnReader {
 public:
  ColumnReader(absl::string_view column, size_t& offset) : column_(column), offset_(offset) {}

  uint32_t Next() {
    uint32_t number = 0;
    for (size_t i = 0; i < kVarintBytes && offset_ < column_.size(); ++i) {
      const uint8_t byte = column_[offset_++];
      number |= static_cast<uint32_t>(byte & 0x7f) << (7 * i);
      if (byte < 0x80) return number;
    }
    ok_ = false;
    return 0;
  }

  // The length of a list that has at most one entry a seat.
  uint32_t NextCount() {
    const uint32_t count = Next();
    ok_ &= count <= limits::kSeats;
    return ok_ ? count : 0;
  }

  bool ok() const { return ok_; }

 private:
  absl::string_view column_;
  size_t& offset_;
  bool ok_ = true;
};

}  // namespace

size_t TickLog::MostBytesPerSeatTick(Column column) {
  constexpr size_t kLongestChain = limits::kSteps * (sizeof "tu") + sizeof "4294967295";
  // Three counts, a removal, and four numbers of refusals.
  constexpr size_t kTickVarints = 8;
  constexpr std::array<size_t, kColumnCount> kMost = {kLongestChain, kTickVarints * kVarintBytes,
                                                      kVarintBytes, kVarintBytes};
  return kMost[column];
}

absl::StatusOr<TickLog> TickLog::FromColumns(Columns columns, size_t most_chains,
                                             uint32_t max_steps) {
  TickLog log;
  log.columns_ = std::move(columns);
  for (absl::string_view lines = log.columns_[kChains]; !lines.empty();) {
    const size_t length = lines.find('\n');
    if (length == absl::string_view::npos) return InvalidReplay("its last chain has no end");
    if (log.chains_.size() == most_chains) return InvalidReplay("it has more chains than moves");
    const absl::StatusOr<Chain> chain = Chain::Parse(lines.substr(0, length), max_steps);
    if (!chain.ok()) return InvalidReplay("in one of its chains, ", SentenceOf(chain.status()));
    log.chains_.push_back(*chain);
    lines.remove_prefix(length + 1);
  }
  return log;
}

void TickLog::Append(const TickInput& tick) {
  std::string& ticks = columns_[kTicks];
  AppendVarint(ticks, tick.removed.size());
  for (const SeatNumber seat : tick.removed) AppendVarint(ticks, seat.value());
  AppendVarint(ticks, tick.refusals.size());
  for (const auto& [seat, late, invalid, not_first] : tick.refusals) {
    for (const uint32_t number : {seat.value(), late, invalid, not_first})
      AppendVarint(ticks, number);
  }
  AppendVarint(ticks, tick.moves.size());
  for (const auto& [seat, chain] : tick.moves) {
    const auto [entry, is_new] = chain_numbers_.try_emplace(chain, chains_.size());
    if (is_new) {
      chains_.push_back(chain);
      absl::StrAppend(&columns_[kChains], chain.ToText(), "\n");
    }
    AppendVarint(columns_[kSeats], seat.value());
    AppendVarint(columns_[kChainNumbers], entry->second);
  }
}

bool TickLog::AtEnd(const Cursor& cursor) const {
  return cursor.offsets[kTicks] == columns_[kTicks].size() &&
         cursor.offsets[kSeats] == columns_[kSeats].size() &&
         cursor.offsets[kChainNumbers] == columns_[kChainNumbers].size();
}

bool TickLog::Read(Cursor& cursor, TickInput& tick) const {
  ColumnReader ticks(columns_[kTicks], cursor.offsets[kTicks]);
  ColumnReader seats(columns_[kSeats], cursor.offsets[kSeats]);
  ColumnReader numbers(columns_[kChainNumbers], cursor.offsets[kChainNumbers]);
  tick.removed.resize(ticks.NextCount());
  for (SeatNumber& seat : tick.removed) seat = SeatNumber(ticks.Next());
  tick.refusals.resize(ticks.NextCount());
  for (RefusalCounts& counts : tick.refusals) {
    counts = {SeatNumber(ticks.Next()), ticks.Next(), ticks.Next(), ticks.Next()};
  }
  tick.moves.resize(ticks.NextCount());
  for (Move& move : tick.moves) {
    const uint32_t number = numbers.Next();
    if (number >= chains_.size()) return false;
    move = {SeatNumber(seats.Next()), chains_[number]};
  }
  return ticks.ok() && seats.ok() && numbers.ok();
}

}  // namespace darkforest
