#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "darkforest/v1/hosting_service.pb.h"
#include "darkforest/v1/match_service.pb.h"

// All that a host knows of the outside, besides its callers' streams. A server gives it a real
// clock, threads and gRPC, and a test or simulator gives it fakes.
//
// A host lives on one thread. Every callback handed out here must run on that thread, later, and
// never inside the call that took it. One that outlives its host does nothing.
namespace darkforest::host {

// Runs its task at a set time. Destroying it cancels it. The task must not destroy its own alarm.
class Alarm {
 public:
  virtual ~Alarm() = default;
  // Replaces any earlier setting.
  virtual void SetAt(absl::Time when) = 0;
  virtual void Cancel() = 0;
};

class Scheduler {
 public:
  virtual ~Scheduler() = default;
  // Never runs backwards. Any thread may ask.
  virtual absl::Time Now() const = 0;
  virtual std::unique_ptr<Alarm> NewAlarm(std::function<void()> task) = 0;
  // Runs `work` on any other thread, and then `done` on the host's.
  virtual void RunAside(std::function<void()> work, std::function<void()> done) = 0;
};

// The HostingService. Each call is answered once, if only by a timeout, and one that failed may
// still take effect.
class RegistryLink {
 public:
  template <typename Response>
  using Done = std::function<void(absl::StatusOr<Response>)>;

  virtual ~RegistryLink() = default;
  virtual void Call(const v1::ClaimMatchesRequest&, Done<v1::ClaimMatchesResponse>) = 0;
  virtual void Call(const v1::ListTicksRequest&, Done<v1::ListTicksResponse>) = 0;
  virtual void Call(const v1::StoreTicksRequest&, Done<v1::StoreTicksResponse>) = 0;
  virtual void Call(const v1::ReleaseMatchesRequest&, Done<v1::ReleaseMatchesResponse>) = 0;
};

// What a host holds at one moment.
struct Holdings {
  int matches = 0;
  // The seats of living players, by how they are played.
  int connected_seats = 0;
  int absent_seats = 0;
  int submitted_seats = 0;
  int runners = 0;
  // Matches whose submitted bots no runner holds, and those held up by the runner that does.
  int matches_without_runner = 0;
  int matches_with_late_runner = 0;
};

// What an operator gets to know.
class Monitor {
 public:
  virtual ~Monitor() = default;
  virtual void Note(absl::string_view /*news*/) {}
  virtual void Warn(absl::string_view /*trouble*/) {}
  // A slot's tick closed at the end of its window, and this long after.
  virtual void TickClosed(absl::Duration /*lateness*/) {}
  virtual void TicksStored(int /*ticks*/, absl::Duration /*took*/) {}
  virtual void ChainsAccepted(int /*chains*/) {}
  virtual void ChainRefused(v1::VerdictKind /*kind*/) {}
  virtual void TookOver() {}
  // Every second.
  virtual void Holding(const Holdings& /*holdings*/) {}
};

// Each part must outlive the host.
struct Environment {
  Scheduler& scheduler;
  RegistryLink& registry;
  Monitor& monitor;
};

}  // namespace darkforest::host
