// The training environments, which tests/bench/array_env.py times.

#include <filesystem>
#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/bench/bench.h"
#include "tests/bench/child.h"

namespace darkforest::bench {

Rows MeasureTraining(const Options& options) {
  const std::filesystem::path modules = options.programs.parent_path() / "python";
  // The package's build has no extension, which has no gRPC to differ by.
  if (!std::filesystem::exists(modules / "darkforest_engine.libs")) return {};
  const Child python(
      options, {"/usr/bin/env", "PYTHONPATH=clients/python/src:" + modules.string(),
                "/usr/bin/python3", "tests/bench/array_env.py", absl::StrCat(options.samples()),
                absl::StrCat(absl::ToDoubleSeconds(options.sample_time()) / 2)});
  std::istringstream words(python.Await("rows: "));
  Rows rows;
  std::string name;
  std::string figure;
  for (double value = 0; words >> name >> figure >> value;)
    rows.push_back({name, {{figure, value}}});
  return rows;
}

}  // namespace darkforest::bench
