#include "services/match/replay/notes.h"

#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "services/match/replay/tick_input.h"

namespace darkforest {
namespace {

std::optional<Note> ParseNote(absl::string_view line) {
  const std::vector<absl::string_view> fields = absl::StrSplit(line, absl::MaxSplits(' ', 2));
  uint32_t tick = 0;
  uint32_t seat = 0;
  if (fields.size() < 3 || !absl::SimpleAtoi(fields[0], &tick) ||
      !absl::SimpleAtoi(fields[1], &seat)) {
    return std::nullopt;
  }
  return Note{TickNumber(tick), SeatNumber(seat), fields[2]};
}

std::string KeptText(absl::string_view text) {
  return std::string(FirstCharacters(Printable(text), Notes::kLongestNote));
}

}  // namespace

absl::StatusOr<Notes> Notes::FromSection(std::string section, uint32_t ticks, uint32_t seats) {
  std::optional<std::pair<TickNumber, SeatNumber>> previous;
  for (const absl::string_view line : absl::StrSplit(section, '\n', absl::SkipEmpty())) {
    const std::optional<Note> note = ParseNote(line);
    if (!note || note->text != KeptText(note->text)) return InvalidReplay("a note is malformed");
    const std::pair place(note->tick, note->seat);
    if (note->tick.value() >= ticks || note->seat.value() >= seats ||
        (previous && !(*previous < place))) {
      return InvalidReplay("a note is out of order, or for no tick or seat of its match");
    }
    previous = place;
  }
  Notes notes;
  notes.section_ = std::move(section);
  return notes;
}

void Notes::Append(TickNumber tick, SeatNumber seat, absl::string_view text) {
  const std::string line = absl::StrCat(tick.value(), " ", seat.value(), " ", KeptText(text), "\n");
  if (section_.size() + line.size() <= kMostBytes) section_ += line;
}

std::vector<Note> Notes::Between(TickNumber first, TickNumber last) const {
  std::vector<Note> notes;
  for (const absl::string_view line : absl::StrSplit(section_, '\n', absl::SkipEmpty())) {
    const Note note = *ParseNote(line);
    if (note.tick > last) break;
    if (note.tick >= first) notes.push_back(note);
  }
  return notes;
}

}  // namespace darkforest
