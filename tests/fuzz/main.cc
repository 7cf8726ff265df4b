// fuzzer                            lists the targets
// fuzzer TARGET FOLDER [-FLAG...]   fuzzes one, with its corpus in FOLDER and libFuzzer's flags
// fuzzer TARGET FILE                tries one input again

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/base/check.h"
#include "common/system/files.h"
#include "tests/fuzz/targets.h"

namespace {

using darkforest::fuzz::Target;

Target chosen;

void AddExamples(const std::filesystem::path& corpus) {
  DF_CHECK(darkforest::CreateFolder(corpus).ok());
  int number = 0;
  for (const std::string& example : chosen.examples()) {
    DF_CHECK(chosen.parse(example).ok());
    DF_CHECK(darkforest::WriteFile(corpus / absl::StrCat("example-", ++number), example).ok());
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  char** const arguments = *argv;
  for (const Target& target : darkforest::fuzz::AllTargets()) {
    if (*argc == 1) std::cout << target.name << "\n";
    if (*argc > 2 && target.name == arguments[1]) chosen = target;
  }
  if (*argc == 1) std::exit(0);
  if (chosen.name.empty()) {
    std::cerr << "give a target and a folder or file; with no arguments, the targets are listed\n";
    std::exit(2);
  }
  if (!std::filesystem::is_regular_file(arguments[2])) AddExamples(arguments[2]);
  // The rest is libFuzzer's.
  arguments[1] = arguments[0];
  ++*argv;
  --*argc;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen.parse({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}
