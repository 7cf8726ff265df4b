#include "common/rpc/log.h"

#include <atomic>
#include <memory>
#include <string>

#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "spdlog/logger.h"
#include "spdlog/sinks/stdout_sinks.h"

namespace darkforest {
namespace {

std::atomic<LogFormat> log_format = LogFormat::kText;
std::atomic<LogLevel> least_logged = LogLevel::kInfo;

// Never destroyed, so that a thread may log while the process exits.
spdlog::logger& NewLogger(const std::string& pattern) {
  auto* logger = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern(pattern, spdlog::pattern_time_type::utc);
  return *logger;
}

}  // namespace

void SetUpLog(LogFormat format, LogLevel least) {
  log_format = format;
  least_logged = least;
}

void Log(LogLevel level, absl::string_view message) {
  static spdlog::logger& text = NewLogger("%Y-%m-%dT%T.%eZ %l %v");
  static spdlog::logger& json =
      NewLogger(R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":"%v"})");
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::info, spdlog::level::warn,
                                                   spdlog::level::err};
  if (level < least_logged) return;
  const spdlog::level::level_enum severity = kLevels[static_cast<int>(level)];
  const std::string line = Printable(message);
  if (log_format == LogFormat::kText) return text.log(severity, line);
  json.log(severity, absl::StrReplaceAll(line, {{"\\", "\\\\"}, {"\"", "\\\""}}));
}

}  // namespace darkforest
