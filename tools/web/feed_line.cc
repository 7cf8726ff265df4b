#include "tools/web/feed_line.h"

#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/wording/wording.h"

namespace darkforest::web {
namespace {

constexpr absl::string_view kMark = "\uFFFC";

// If `message` names a player, moves the name to `names` and leaves its index between two marks. A
// search of the sentence could not tell a player who is called "was" from the word.
void TakeName(google::protobuf::Message& message, std::vector<v1::FeedLine::Piece>& names) {
  const auto* name = message.GetDescriptor()->FindFieldByName("name");
  const auto* number = message.GetDescriptor()->FindFieldByName("player");
  if (number == nullptr) number = message.GetDescriptor()->FindFieldByName("winner");
  if (name == nullptr || number == nullptr) return;
  const google::protobuf::Reflection& values = *message.GetReflection();
  v1::FeedLine::Piece& piece = names.emplace_back();
  piece.set_text(Printable(values.GetString(message, name)));
  piece.set_player(values.GetUInt32(message, number));
  values.SetString(&message, name, absl::StrCat(kMark, names.size() - 1, kMark));
}

uint32_t MatchNamedBy(const v1::Event& event) {
  if (event.has_match_opened()) return event.match_opened().match();
  if (event.has_match_scored()) return event.match_scored().match();
  return event.has_match_voided() ? event.match_voided().match() : event.score_voided().match();
}

}  // namespace

v1::FeedLine FeedLineOf(v1::Event event) {
  v1::FeedLine line;
  line.set_event(event.number());
  line.set_time(event.time());
  line.set_match(MatchNamedBy(event));
  std::vector<v1::FeedLine::Piece> names;
  if (const auto* kind = v1::Event::descriptor()->FindFieldByNumber(event.kind_case())) {
    line.set_kind(std::string(kind->name()));
    TakeName(*v1::Event::GetReflection()->MutableMessage(&event, kind), names);
  }
  if (event.has_match_scored()) {
    for (v1::Award& award : *event.mutable_match_scored()->mutable_awards()) TakeName(award, names);
  }
  // It may be one that nobody should see.
  if (event.has_renamed()) event.mutable_renamed()->clear_old_name();

  bool is_marked = false;
  const std::string sentence = DescribeEvent(event);
  for (const absl::string_view text : absl::StrSplit(sentence, kMark)) {
    if (size_t index = 0; is_marked && absl::SimpleAtoi(text, &index) && index < names.size()) {
      *line.add_pieces() = names[index];
    } else if (!text.empty()) {
      line.add_pieces()->set_text(std::string(text));
    }
    is_marked = !is_marked;
  }
  return line;
}

}  // namespace darkforest::web
