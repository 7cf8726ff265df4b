#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "common/base/embedded_file.h"
#include "darkforest/v1/submission_service.pb.h"
#include "tools/sandbox/confined_command.h"
#include "tools/sandbox/patrol.h"

namespace darkforest {

// The Python package's sources, such as "darkforest/view.py". tools/embed.cmake writes the
// definition.
absl::Span<const EmbeddedFile> PythonPackageFiles();

// This machine's means of running programs that nobody trusts. One serves a whole process, and must
// outlive all that it starts. Any thread may call. It keeps nothing on disk.
class Sandbox {
 public:
  // Tries a sandbox out, which takes about a second. Fails with `no_sandbox`, and what to install
  // or change.
  static absl::StatusOr<std::unique_ptr<Sandbox>> Open();

  // Asks each compiler and interpreter in a sandbox for its version, which takes about a second.
  std::vector<v1::Language> Languages();

  // A command that is ready for Launch::supervisor, and will run in a copy of `files`.
  std::shared_ptr<ConfinedCommand> Confine(std::shared_ptr<const v1::BotFiles> files,
                                           const Confinement& limits);

 private:
  Sandbox() = default;

  absl::Status TryOut();
  absl::Status CompilePythonPackage();

  SandboxRecipe recipe_;
  Patrol patrol_;
};

}  // namespace darkforest
