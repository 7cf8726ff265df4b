#include "common/serving/hoard_watch.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <utility>
#include <vector>

#include "common/core/limits.h"
#include "common/serving/log.h"
#include "common/serving/sockets.h"

namespace darkforest {
namespace {

constexpr absl::Duration kCheckEvery = absl::Milliseconds(100);
// Well short of the quota, yet enough for one message of 100 MB to get its refusal.
constexpr int64_t kSuspectGrowth = limits::kGrpcMemoryBytes / 3;
// Growth has honest causes too, so nobody is cut unless hoards explain a good part of it.
constexpr int64_t kAllHoards = kSuspectGrowth / 2;
constexpr int64_t kOneHoard = 128 << 10;
constexpr int64_t kPingBytesPerSecond = 64;
// An inspection also forgets closed connections, of which there may be this many.
constexpr size_t kStaleAccounts = 50'000;

int64_t ResidentBytes() {
  int64_t mapped_pages = 0;
  int64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

int64_t HoardOf(const AcceptedSocket& socket, const HoardWatch::Account& account) {
  if (account.is_trusted) return 0;
  const int64_t pings =
      absl::ToInt64Seconds(EventLoop::Now() - account.opened_at) * kPingBytesPerSecond;
  return socket.bytes_received - account.explained - pings;
}

}  // namespace

void HoardWatch::Start(uint16_t port) {
  port_ = port;
  Check();
}

const std::shared_ptr<HoardWatch::Account>& HoardWatch::AccountOf(const std::string& peer) {
  std::shared_ptr<Account>& account = accounts_[peer];
  if (!account) account = std::make_shared<Account>();
  return account;
}

void HoardWatch::Check() {
  // Otherwise the next hoard could refill the freed memory without any growth to show.
  if (std::exchange(has_just_cut_, false)) malloc_trim(0);
  const int64_t resident = ResidentBytes();
  least_resident_bytes_ = std::min(least_resident_bytes_, resident);
  if (resident - least_resident_bytes_ > kSuspectGrowth ||
      accounts_.size() > accounts_kept_ + kStaleAccounts) {
    Inspect();
    least_resident_bytes_ = resident;
  }
  timer_.SetAfter(kCheckEvery);
}

void HoardWatch::Inspect() {
  std::map<Endpoint, std::string> names;
  for (const auto& [name, account] : accounts_) names[Endpoint::FromGrpcPeer(name)] = name;

  std::vector<AcceptedSocket> hoarders;
  int64_t hoarded = 0;
  decltype(accounts_) still_open;
  for (const AcceptedSocket& socket : SocketsAcceptedOn(port_)) {
    Account account;
    if (const auto name = names.find(socket.peer); name != names.end()) {
      account = *(still_open[name->second] = accounts_[name->second]);
    }
    if (const int64_t hoard = HoardOf(socket, account); hoard > kOneHoard) {
      hoarders.push_back(socket);
      hoarded += hoard;
    }
  }
  accounts_ = std::move(still_open);
  accounts_kept_ = accounts_.size();

  if (hoarded < kAllHoards) return;
  for (const AcceptedSocket& socket : hoarders) socket.Cut();
  has_just_cut_ = true;
  LogWarning("cut off connections that sent ", hoarded >> 20, " MiB of unfinished or oversized ",
             "messages: ", hoarders.size(), ", the first from ",
             hoarders[0].peer.address.ToString());
}

}  // namespace darkforest
