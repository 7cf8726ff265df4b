#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "tests/bench/bench.h"

namespace darkforest::bench {

// A process of its own, so that its CPU time and memory can be told apart. It is killed when this
// is destroyed, or when the benchmark dies.
class Child {
 public:
  Child(const Options& options, std::vector<std::string> command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Waits until it has printed a line with `prefix`, and gives the rest of that line.
  std::string Await(absl::string_view prefix) const;

  // Waits until it is listening.
  std::string address() const { return Await("listening on "); }

  double cpu_seconds() const { return CpuSeconds(pid_); }
  double resident_bytes() const;

 private:
  std::filesystem::path output_;
  int pid_ = 0;
};

inline const std::string kAdminToken(64, 'a');
inline const std::string kRunnerToken(64, 'c');

// Each listens on loopback, and trusts it, so that one address may be a crowd.
Child StartRegistry(const Options& options, const std::string& database);
// With no `registry` it serves only Practice.
Child StartMatchService(const Options& options, const std::string& registry = "");
// See floor.h.
Child StartFloor(const Options& options, const std::string& rpc,
                 const google::protobuf::Message& reply);

}  // namespace darkforest::bench
