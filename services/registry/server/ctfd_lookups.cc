#include "services/registry/server/ctfd_lookups.h"

#include <algorithm>
#include <utility>

#include "common/core/limits.h"
#include "common/core/status.h"

namespace darkforest::registry {

CtfdLookups::CtfdLookups() {
  for (Worker& worker : workers_) worker.Start({});
}

void CtfdLookups::Identify(const std::string& url, const std::string& token,
                           Done<CtfdIdentity> done) {
  Worker& worker = *std::ranges::min_element(workers_, {}, &Worker::backlog);
  if (worker.backlog() * workers_.size() >= limits::kQueuedCtfdLookups) {
    return done(Refusal(absl::StatusCode::kUnavailable, "ctfd_unavailable",
                        limits::kQueuedCtfdLookups,
                        " registrations are already waiting for the CTFd site; try again shortly"));
  }
  worker.Post([site = CtfdSite(url, token, stop_.get_token()), done = std::move(done)] {
    done(site.Identify());
  });
}

void CtfdLookups::Stop() {
  stop_.request_stop();
  for (Worker& worker : workers_) worker.Stop();
}

}  // namespace darkforest::registry
