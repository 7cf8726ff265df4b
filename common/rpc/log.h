#pragma once

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

// The process's log, on stderr, a line an entry. Any thread may write, and users' text is made
// printable. Never pass a token, a secret or a database's URL.
namespace darkforest {

enum class LogFormat { kText, kJson };
enum class LogLevel { kInfo, kWarning, kError };

// Until this is called, the log is text and has every level.
void SetUpLog(LogFormat format, LogLevel least = LogLevel::kInfo);

void Log(LogLevel level, absl::string_view message);

template <typename... Pieces>
void LogInfo(const Pieces&... message) {
  Log(LogLevel::kInfo, absl::StrCat(message...));
}

template <typename... Pieces>
void LogWarning(const Pieces&... message) {
  Log(LogLevel::kWarning, absl::StrCat(message...));
}

template <typename... Pieces>
void LogError(const Pieces&... message) {
  Log(LogLevel::kError, absl::StrCat(message...));
}

}  // namespace darkforest
