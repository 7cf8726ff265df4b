#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "clients/trial/supervised_program.h"

namespace darkforest {

// The programs that play in a trial, which take the first seats of every match in the order added.
class Entrants {
 public:
  // `admin` is a client for the trial's season.
  Entrants(RegistryClient admin, absl::Duration patience)
      : admin_(std::move(admin)), patience_(patience) {}

  // Registers a player, and starts `command` as them.
  absl::Status Add(const std::string& command);

  // Looks once at how they are doing, and fails if one has ended or is stuck. Call it often.
  absl::Status Check();

 private:
  struct Entrant {
    std::string command;
    std::unique_ptr<SupervisedProgram> program;
    // When it was last seen to play, or to have no need to.
    absl::Time seen;
  };

  void NoteProgress();
  static absl::Status Failure(Entrant& entrant, absl::string_view what);

  const RegistryClient admin_;
  const absl::Duration patience_;
  std::vector<Entrant> entrants_;
  // The latest match at the last look, and whether it was new then. That starts true, so that the
  // first match restarts the clocks.
  uint32_t last_match_ = 0;
  bool last_was_new_ = true;
};

}  // namespace darkforest
