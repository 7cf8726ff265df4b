#pragma once

#include <stop_token>
#include <string>

#include "common/ctfd/ctfd_site.h"
#include "common/system/thread_pool.h"
#include "services/registry/calls/call.h"

namespace darkforest::registry {

// Asks CTFd sites who holds a token, on threads of its own, so that a slow site delays only the
// registrations that wait for it.
class CtfdLookups {
 public:
  CtfdLookups();
  ~CtfdLookups() { Stop(); }

  // Refuses with `ctfd_unavailable` at once if too many are waiting. Any thread may call.
  void Identify(const std::string& url, const std::string& token, Done<CtfdIdentity> done);

  // Breaks off the lookups under way.
  void Stop();

 private:
  std::stop_source stop_;
  ThreadPool pool_;
};

}  // namespace darkforest::registry
