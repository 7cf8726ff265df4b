#include "tools/play/keyboard_player.h"

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cpp/client_options.h"
#include "common/base/json.h"
#include "tools/play/screen.h"

namespace darkforest::play {
namespace {

// The rest of a tick is left for the network. A key pressed in it answers the next view.
constexpr double kShareOfTick = 0.7;

}  // namespace

absl::Status KeyboardPlayer::BeginMatch(const v1::Seated& seated) {
  rules_.emplace(seated.settings());
  Terminal::DropKeys();
  return absl::OkStatus();
}

std::string KeyboardPlayer::Answer(const v1::View& view) {
  const bool timed = view.answer_within_ms() != 0;
  absl::Time deadline =
      timed ? absl::Now() + absl::Milliseconds(view.answer_within_ms()) * kShareOfTick
            : absl::InfiniteFuture();
  ShowView(view);
  std::string chain;
  while (const std::optional<char> byte = Terminal::ReadByte(deadline, stop_)) {
    const bool was_typing = !keys_.typed().empty();
    const std::string pressed = keys_.Press(*byte, view, *rules_);
    if (keys_.quit()) stop_.request_stop();
    if (terminal_.full_screen() && (was_typing || !keys_.typed().empty())) ShowView(view);
    if (!pressed.empty()) chain = pressed;
    if (keys_.quit() || (!chain.empty() && !timed)) break;
    // In a timed tick only the last waiting key counts, or a held key would act after its release.
    if (!chain.empty()) deadline = absl::InfinitePast();
  }
  return chain;
}

void KeyboardPlayer::Tell(absl::string_view news) {
  const std::lock_guard lock(mutex_);
  older_news_ = std::exchange(news_, std::string(news));
  if (terminal_.full_screen()) {
    Redraw();
  } else if (!news.empty()) {
    std::cerr << absl::StrCat(news, "\n");
  }
}

void KeyboardPlayer::ShowView(const v1::View& view) {
  const std::lock_guard lock(mutex_);
  const bool in_colour = terminal_.full_screen() && FromEnvironment("NO_COLOR").empty();
  board_ = json_ ? ToJson(view) + "\n" : DrawView(view, rules_->ticks, in_colour);
  if (terminal_.full_screen()) absl::StrAppend(&board_, kKeyHelp, keys_.typed(), "\n");
  Redraw();
}

void KeyboardPlayer::Redraw() const {
  terminal_.ShowPage(terminal_.full_screen() ? absl::StrCat(board_, older_news_, "\n", news_)
                                             : board_);
}

}  // namespace darkforest::play
