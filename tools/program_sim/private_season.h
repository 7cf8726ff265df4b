#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cpp/registry_client.h"
#include "common/base/bytes.h"
#include "common/rpc/rpc_server.h"
#include "services/registry/server/registry_server.h"
#include "tools/program_sim/remote_seat.h"

namespace darkforest {

// A real registry on loopback, with one season in memory, for exec: programs to be players of. It
// opens no rounds: each player's AwaitSeat and Play go to their RemoteSeat. Any thread may call.
class PrivateSeason {
 public:
  struct Player {
    Bytes32 token_hash;
    // Those that tell a program where and who it is.
    std::vector<std::string> variables;
    // It lasts until Leave.
    RemoteSeat* seat = nullptr;
  };

  static absl::StatusOr<std::unique_ptr<PrivateSeason>> Start(const v1::MatchSettings& settings);

  absl::StatusOr<Player> Join(RemoteSeat::Done done);
  void Leave(const Player& player);

  // The season and the address, to which a match's own fields are to be added.
  v1::Assignment Assignment() const;
  EventLoop& loop() { return *loop_; }

 private:
  void ServeSeats(RpcServer& server);
  // If there is none, it ends the stream.
  RemoteSeat* SeatOf(Stream& stream);

  // Only for the loop.
  std::map<Bytes32, RemoteSeat> seats_;
  std::unique_ptr<RegistryServer> registry_;
  EventLoop* loop_ = nullptr;
  std::optional<RegistryClient> admin_;
  std::atomic<int> players_ = 0;
};

}  // namespace darkforest
