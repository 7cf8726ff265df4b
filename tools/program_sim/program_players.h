#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "clients/cpp/registry_client.h"
#include "tools/program_sim/supervised_program.h"

namespace darkforest {

// The programs of a simulation, which take the first seats of every match in the order added.
class ProgramPlayers {
 public:
  // `admin` is a client for the simulation's season.
  ProgramPlayers(RegistryClient admin, absl::Duration patience)
      : admin_(std::move(admin)), patience_(patience) {}

  // Registers a player, and starts `command` as them.
  absl::Status Add(const std::string& command);

  // Fails if a program has exited or stopped answering. Call it often.
  absl::Status Check();

 private:
  struct Player {
    std::string command;
    std::unique_ptr<SupervisedProgram> program;
    // When it was last seen to play, or to have no need to.
    absl::Time seen;
  };

  void NoteProgress();
  static absl::Status Failure(Player& player, absl::string_view what);

  const RegistryClient admin_;
  const absl::Duration patience_;
  std::vector<Player> players_;
  // The latest match at the last check, and whether it was new then. That starts true, so that the
  // first match resets every `seen`.
  uint32_t last_match_ = 0;
  bool last_was_new_ = true;
};

}  // namespace darkforest
