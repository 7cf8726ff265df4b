#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/settings.pb.h"
#include "tools/sim/sim_program.h"

namespace darkforest {

class Sandbox;

// Where a line of a program's log came from.
struct LogSource {
  absl::string_view bot;
  uint32_t match = 0;
  SeatNumber seat;
};

// How a simulation runs its programs.
struct ProgramOptions {
  // How long one may go without answering. It gets a fifth of this to exit, at each of the end of
  // its input and SIGTERM.
  absl::Duration patience = absl::Seconds(15);
  // Whether a match goes on after a program fails, with that seat doing nothing. Otherwise it stops
  // there, and its result means nothing. Either way the program is started afresh when next needed.
  bool play_on = false;
  // The folder to keep their logs in, if any.
  std::filesystem::path logs;
  // Gets each line of their logs, which may hold any bytes, on any thread.
  std::function<void(const LogSource& source, absl::string_view line)> on_log;
  // Starts those named exec:COMMAND, which are refused without it.
  ProgramStarter start_exec;
  // If there is one, each is built and run in it, under `limits` rather than `patience`.
  // A bot that NeedsSandbox is run that way even without one.
  std::shared_ptr<Sandbox> sandbox;
  v1::SubmissionSettings limits;
};

}  // namespace darkforest
