#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "darkforest/v1/authoring.pb.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/player/commands.h"
#include "tools/pipes/bot_process.h"
#include "tools/starters/starters.h"

namespace darkforest::cli {
namespace {

class NewCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "LANGUAGE", &language_,
              absl::StrCat("One of ", absl::StrJoin(StarterLanguages(), ", ")))
        ->required();
    AddOption(app, "DIR", &folder_, "The folder to write it in")->required();
    return {.summary = "Start a bot in your language",
            .details =
                "It writes a bot folder that plays at once, and needs only the language's "
                "compiler and standard library. It never overwrites a file.",
            .examples = {"darkforest new rust mybot"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const std::vector<std::string> files, WriteStarter(language_, folder_));
    v1::StarterFolder written;
    written.mutable_files()->Assign(files.begin(), files.end());
    // The slash keeps a folder called "hunter" apart from the house bot.
    const std::string bot = Printable((std::filesystem::path(folder_) / "").string());
    context.Print(written, absl::StrCat("Wrote ", absl::StrJoin(files, ", "), " in ", bot,
                                        "\nPlay it: darkforest sim --bot ", ShellWord(bot),
                                        " --bot wanderer:9"));
    return absl::OkStatus();
  }

  std::string language_;
  std::string folder_;
};

}  // namespace

void AddNewCommand(CommandList& commands) { commands.Add<NewCommand>("new"); }

}  // namespace darkforest::cli
