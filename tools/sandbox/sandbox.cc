#include "tools/sandbox/sandbox.h"

#include <sys/utsname.h>

#include <array>
#include <sstream>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/open_files.h"
#include "tools/sandbox/build.h"
#include "tools/sandbox/syscall_filter.h"

namespace darkforest {
namespace {

struct Toolchain {
  const char* language;
  // Its first line of output is the version.
  const char* command;
};

constexpr std::array<Toolchain, 7> kToolchains = {{
    {"c", "cc --version"},
    {"cpp", "c++ --version"},
    {"go", "go version"},
    {"java", "command -v javac >/dev/null && java --version"},
    {"javascript", "version=$(node --version) && echo Node.js $version"},
    {"python", "python3 --version"},
    // It cannot link without cc, nor compile unless it finds its own libraries.
    {"rust", "command -v cc >/dev/null && rustc --print sysroot >/dev/null && rustc --version"},
}};

template <typename... Pieces>
absl::Status NoSandbox(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kFailedPrecondition, "no_sandbox",
                 "this machine cannot sandbox bots: ", sentence...);
}

// Before 5.14, the limit on processes counts those of all sandboxes together.
absl::Status CheckKernel() {
  utsname system = {};
  uname(&system);
  std::pair<int, int> version;
  char dot = 0;
  std::istringstream(system.release) >> version.first >> dot >> version.second;
  if (version >= std::pair(5, 14)) return absl::OkStatus();
  return NoSandbox("it has Linux ", system.release, ", and needs 5.14 or later");
}

absl::string_view RemedyFor(absl::string_view failure) {
  if (absl::StrContains(failure, "cannot run bwrap") ||
      absl::StrContains(failure, "Unknown option")) {
    return "Install bubblewrap 0.8 or later, as with `apt install bubblewrap`";
  }
  if (absl::StrContains(failure, "from root")) return "Run darkforest as an ordinary user";
  if (absl::StrContains(failure, "cannot trace")) {
    return "A process must be allowed to trace its own children: kernel.yama.ptrace_scope must be "
           "0 or 1, and no debugger may be following darkforest's children";
  }
  return "An ordinary user must be allowed to make user namespaces: see the sysctls "
         "user.max_user_namespaces, kernel.unprivileged_userns_clone and "
         "kernel.apparmor_restrict_unprivileged_userns. A container needs its seccomp and AppArmor "
         "profiles unconfined";
}

}  // namespace

absl::StatusOr<std::unique_ptr<Sandbox>> Sandbox::Open() {
  DF_RETURN_IF_ERROR(CheckKernel());
  RaiseOpenFileLimit();
  std::unique_ptr<Sandbox> sandbox(new Sandbox());
  DF_ASSIGN_OR_RETURN(sandbox->recipe_.syscall_filter, CompileSyscallFilter());
  absl::Status tried = sandbox->TryOut();
  if (absl::StrContains(tried.message(), "mount proc")) {
    sandbox->recipe_.mounts_proc = false;
    tried = sandbox->TryOut();
  }
  if (!tried.ok()) return NoSandbox(Printable(tried.message()), ". ", RemedyFor(tried.message()));
  DF_RETURN_IF_ERROR(sandbox->CompilePythonPackage());
  return sandbox;
}

absl::Status Sandbox::TryOut() {
  DF_ASSIGN_OR_RETURN(const BuildResult result, RunBuildCommand(*this, "/bin/true", {}));
  if (result.failure.empty()) return absl::OkStatus();
  return absl::InternalError(absl::StrCat("/bin/true failed in a sandbox: ", result.output));
}

absl::Status Sandbox::CompilePythonPackage() {
  v1::BotFiles sources;
  for (const EmbeddedFile& source : PythonPackageFiles()) {
    v1::BotFile& file = *sources.add_files();
    file.set_path(std::string(source.path));
    file.set_contents(std::string(source.contents));
  }
  // The sources go in too, for tracebacks.
  const std::string command = absl::StrCat(
      "command -v python3 || exit 0\n"
      "python3 -m compileall -q -b --invalidation-mode unchecked-hash -d ",
      kSandboxPackage, "/darkforest darkforest && python3 -m zipfile -c package.zip darkforest");
  DF_ASSIGN_OR_RETURN(const BuildResult result,
                      RunBuildCommand(*this, command, std::move(sources)));
  if (!result.failure.empty()) {
    return NoSandbox("its python3 cannot compile our package. Install a newer and complete one. ",
                     result.output);
  }
  for (const v1::BotFile& file : result.files.files()) {
    if (file.path() == "package.zip") recipe_.python_package = file.contents();
  }
  return absl::OkStatus();
}

std::vector<v1::Language> Sandbox::Languages() {
  std::vector<v1::Language> languages;
  for (const auto& [name, command] : kToolchains) {
    const absl::StatusOr<BuildResult> result =
        RunBuildCommand(*this, absl::StrCat("exec 2>/dev/null; ", command), {});
    if (!result.ok() || !result->failure.empty()) continue;
    v1::Language& language = languages.emplace_back();
    language.set_name(name);
    language.set_version(result->output.substr(0, result->output.find('\n')));
  }
  return languages;
}

std::shared_ptr<ConfinedCommand> Sandbox::Confine(std::shared_ptr<const v1::BotFiles> files,
                                                  const Confinement& limits) {
  auto command = std::make_shared<ConfinedCommand>(recipe_, std::move(files), limits);
  patrol_.Add(command);
  return command;
}

}  // namespace darkforest
