#include "common/rpc/connection_watch.h"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_set.h"
#include "common/game/limits.h"
#include "common/rpc/cpu_alarm.h"
#include "common/rpc/log.h"

namespace darkforest {
namespace {

// Receiving a hoard or a crowd of connections takes CPU time, so the process's memory is looked at
// only once some has been used, which is cheap. Listing the sockets is not, so that is done when
// memory has grown fast, and otherwise every 2 s plus 100 ms for each 40 sockets. A process that is
// all but idle lists them more rarely.
constexpr absl::Duration kCpuWorthALook = absl::Milliseconds(10);
constexpr std::chrono::milliseconds kBetweenLooks(100);
constexpr absl::Duration kListEvery = absl::Seconds(2);
constexpr absl::Duration kLaterForEachSocket = absl::Microseconds(2500);
constexpr absl::Duration kLaterWhenIdle = absl::Seconds(8);
constexpr int64_t kFastGrowth = 64 << 20;

// An honest caller can have this much, since flow control lets 64 KiB of a stream wait unread.
constexpr int64_t kHarmlessHoard = 128 << 10;
constexpr int64_t kPingBytesPerListing = 1024;

// `statm` begins with the pages that are mapped, and then those that are resident.
int64_t ResidentBytes(int statm) {
  std::array<char, 64> text = {};
  if (pread(statm, text.data(), text.size() - 1, 0) <= 0) return 0;
  return std::strtoll(text.data() + std::strcspn(text.data(), " "), nullptr, 10) *
         sysconf(_SC_PAGESIZE);
}

}  // namespace

void ConnectionWatch::Start(uint16_t port) {
  lister_ = std::jthread([this, port](const std::stop_token& stop) { ListSockets(stop, port); });
}

const std::shared_ptr<ConnectionWatch::Account>& ConnectionWatch::AccountOf(const Endpoint& peer) {
  std::shared_ptr<Account>& account = accounts_[peer];
  if (!account) account = std::make_shared<Account>();
  return account;
}

void ConnectionWatch::ListSockets(const std::stop_token& stop, uint16_t port) {
  const int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  const absl::Cleanup close_statm = [statm] { close(statm); };
  int64_t least_resident = INT64_MAX;
  CpuAlarm alarm;
  const std::stop_callback wake_to_stop(stop, [&alarm] { alarm.Ring(); });
  absl::Time list_at = EventLoop::Now() + kListEvery;
  bool busy = true;
  while (!stop.stop_requested()) {
    const absl::Time wait_until = busy ? list_at : list_at + kLaterWhenIdle;
    busy |= alarm.Await(kCpuWorthALook, wait_until - EventLoop::Now());
    if (stop.stop_requested()) return;
    std::this_thread::sleep_for(kBetweenLooks);
    // Returns freed memory to the system, or the next hoard could reuse it and show no growth.
    if (has_cut_hoarders_.exchange(false)) malloc_trim(0);
    const int64_t resident = ResidentBytes(statm);
    least_resident = std::min(least_resident, resident);
    const bool grew_fast = resident - least_resident >= kFastGrowth;
    if (EventLoop::Now() < list_at && !grew_fast) continue;
    least_resident = resident;
    Sockets listed = SocketsAcceptedOn(port);
    list_at = EventLoop::Now() + kListEvery + listed.size() * kLaterForEachSocket;
    busy = grew_fast || std::cmp_greater(listed.size(), limits::kIdleConnectionsPerPeer);
    loop_.Post([this, sockets = std::move(listed)] {
      for (const AcceptedSocket& socket : Inspect(sockets)) socket.Cut();
    });
  }
}

ConnectionWatch::Sockets ConnectionWatch::Inspect(const Sockets& sockets) {
  Sockets found;
  FindIdlers(sockets, found);
  FindHoarders(sockets, found);
  ForgetClosed(sockets);
  return found;
}

void ConnectionWatch::FindIdlers(const Sockets& sockets, Sockets& found) const {
  absl::flat_hash_map<IpAddress, int> idlers;
  for (const AcceptedSocket& socket : sockets) {
    if (socket.is_from_this_machine || proxies_.Contains(socket.peer.address)) continue;
    // A connection with no account is new, and has until the next listing to open a stream.
    const auto account = accounts_.find(socket.peer);
    if (account == accounts_.end()) continue;
    if (account->second->is_trusted || account->second->open_streams > 0) continue;
    if (++idlers[socket.peer.address.Subscriber()] > limits::kIdleConnectionsPerPeer) {
      found.push_back(socket);
    }
  }
  if (found.empty()) return;
  LogWarning("cut off connections past the ", limits::kIdleConnectionsPerPeer,
             " with no stream that an address may keep: ", found.size(), ", the first from ",
             found[0].peer.address.ToString());
}

void ConnectionWatch::FindHoarders(const Sockets& sockets, Sockets& found) {
  std::multimap<int64_t, AcceptedSocket, std::greater<>> hoards;
  int64_t total = 0;
  for (const AcceptedSocket& socket : sockets) {
    Account& account = *AccountOf(socket.peer);
    // The estimates of overhead are generous. Capping their sum at what was really received stops
    // a caller from building up credit with small calls, and hiding unfinished requests behind it.
    account.explained = std::min(account.explained + kPingBytesPerListing, socket.bytes_received);
    const int64_t hoard = socket.bytes_received - account.explained + account.unsent;
    if (account.is_trusted || hoard <= kHarmlessHoard) continue;
    hoards.emplace(hoard, socket);
    total += hoard;
  }
  if (total <= limits::kHoardedBytes) return;
  LogWarning("cut off connections with the most of ", total >> 20,
             " MiB of unfinished or unread messages, the first from ",
             hoards.begin()->second.peer.address.ToString());
  for (auto largest = hoards.begin(); total > limits::kHoardedBytes / 2; ++largest) {
    found.push_back(largest->second);
    total -= largest->first;
  }
  has_cut_hoarders_ = true;
}

void ConnectionWatch::ForgetClosed(const Sockets& sockets) {
  if (accounts_.size() == sockets.size()) return;
  absl::flat_hash_set<Endpoint> listed;
  for (const AcceptedSocket& socket : sockets) listed.insert(socket.peer);
  // An account that a call still holds may be for a connection opened since the listing.
  absl::erase_if(accounts_, [&listed](const auto& entry) {
    return !listed.contains(entry.first) && entry.second.use_count() == 1;
  });
}

}  // namespace darkforest
