#include "services/registry/server/ctfd_lookups.h"

#include <utility>

#include "common/base/status.h"
#include "common/game/limits.h"

namespace darkforest::registry {

constexpr size_t kLookupThreads = 8;

CtfdLookups::CtfdLookups()
    : pool_({.most_threads = kLookupThreads,
             .most_waiting = limits::kQueuedCtfdLookups - kLookupThreads}) {
  pool_.Start({});
}

void CtfdLookups::Identify(const std::string& url, const std::string& token,
                           Done<CtfdIdentity> done) {
  if (pool_.full()) {
    return done(Refusal(absl::StatusCode::kUnavailable, "ctfd_unavailable",
                        limits::kQueuedCtfdLookups,
                        " registrations are already waiting for the CTFd site; try again shortly"));
  }
  pool_.Post([site = CtfdSite(url, token, stop_.get_token()), done = std::move(done)] {
    done(site.Identify());
  });
}

void CtfdLookups::Stop() {
  stop_.request_stop();
  pool_.Stop();
}

}  // namespace darkforest::registry
