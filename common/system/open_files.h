#pragma once

#include <sys/resource.h>

namespace darkforest {

// Lets this process open as many files and sockets as the system allows it.
inline void RaiseOpenFileLimit() {
  if (rlimit files; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace darkforest
