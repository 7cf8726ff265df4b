#include "tests/bench/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/check.h"
#include "common/system/files.h"

namespace darkforest::bench {
namespace {

std::vector<std::string> ServiceCommand(const Options& options, const char* program,
                                        const std::vector<std::string>& flags) {
  std::vector<std::string> command = {"/usr/bin/env",
                                      "DARKFOREST_ADMIN_TOKEN=" + kAdminToken,
                                      "DARKFOREST_HOST_TOKEN=" + std::string(64, 'b'),
                                      "DARKFOREST_RUNNER_TOKEN=" + kRunnerToken,
                                      options.programs / program,
                                      "--listen=127.0.0.1:0",
                                      "--ops-listen=127.0.0.1:0",
                                      "--trusted-proxy=127.0.0.1"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

Child::Child(const Options& options, std::vector<std::string> command) {
  static int children = 0;
  output_ = options.scratch / absl::StrCat("child-", ++children, ".log");
  const int output = open(output_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execv(words[0], words.data());
    _exit(1);
  }
  DF_CHECK(pid_ > 0 && close(output) == 0);
}

Child::~Child() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Child::Await(absl::string_view prefix) const {
  for (;; absl::SleepFor(absl::Milliseconds(5))) {
    siginfo_t ended{};
    waitid(P_PID, pid_, &ended, WEXITED | WNOHANG | WNOWAIT);
    const std::string text = Must(ReadFile(output_));
    const size_t found = text.find(std::string(prefix));
    if (const size_t end = text.find('\n', found); end != std::string::npos) {
      return text.substr(found + prefix.size(), end - found - prefix.size());
    }
    if (ended.si_pid != 0) Must(absl::AbortedError("a program ended early:\n" + text));
  }
}

double Child::resident_bytes() const {
  double all_pages = 0;
  double resident_pages = 0;
  DF_CHECK(std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> all_pages >> resident_pages);
  return resident_pages * getpagesize();
}

Child StartRegistry(const Options& options, const std::string& database) {
  return {options, ServiceCommand(options, "darkforest-registry", {"--database=" + database})};
}

Child StartMatchService(const Options& options, const std::string& registry) {
  const std::string source = registry.empty() ? "--practice-only" : "--registry=" + registry;
  return {options, ServiceCommand(options, "darkforest-match", {source})};
}

Child StartFloor(const Options& options, const std::string& rpc,
                 const google::protobuf::Message& reply) {
  const std::filesystem::path file = options.scratch / rpc;
  Must(WriteFile(file, reply.SerializeAsString()));
  return {options, {"/proc/self/exe", "--floor", rpc, file}};
}

}  // namespace darkforest::bench
