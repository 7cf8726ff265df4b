#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/str_format.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/game/settings.h"
#include "common/system/files.h"
#include "common/wording/wording.h"
#include "tools/cli/analysis/commands.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/maps/generator.h"
#include "tools/maps/map_report.h"
#include "tools/organiser/season_file.h"

namespace darkforest::cli {
namespace {

// Ground is a dot, so that the rest stands out.
std::string DrawMap(const v1::MapReport& report) {
  std::string text;
  for (int row = 0; row < report.rows_size(); ++row) {
    absl::StrAppendFormat(&text, "%3d ", row);
    for (const char letter : report.rows(row)) text += {' ', letter == kGround ? '.' : letter};
    text += '\n';
  }
  return text;
}

std::string DescribeSealed(const v1::MapReport& report) {
  constexpr int kListed = 10;
  if (report.sealed().empty()) return "All ground can be reached.\n";
  std::string text = absl::StrCat("Sealed-off ground, which traps what starts there, in ",
                                  Counted(report.sealed_size(), "place"), ":\n");
  for (int i = 0; i < std::min(report.sealed_size(), kListed); ++i) {
    const v1::SealedGround& sealed = report.sealed(i);
    absl::StrAppend(&text, "  ", Counted(sealed.cells(), "cell"), " at row ",
                    sealed.position().row(), ", column ", sealed.position().col(), "\n");
  }
  if (report.sealed_size() > kListed) text += "  and more, which --json lists\n";
  return text;
}

std::string DescribeArea(const v1::StartArea& area) {
  return absl::StrFormat("%.2f points from rows %d to %d, columns %d to %d (%s)",
                         area.mean_points(), area.first().row(), area.last().row(),
                         area.first().col(), area.last().col(), Counted(area.starts(), "start"));
}

std::string DescribeStartEffect(const v1::StartEffect& effect, absl::string_view bots) {
  const auto [worst, best] =
      std::ranges::minmax_element(effect.areas(), {}, &v1::StartArea::mean_points);
  const std::string verdict =
      effect.has_explained()
          ? absl::StrFormat("the starting cell explains %.1f%% of the variance in scores",
                            100 * effect.explained())
          : "scores say too little about the starting cell; play more with --matches";
  return absl::StrFormat("Over %s of %s, %s.\n  mean   %.2f points\n  best   %s\n  worst  %s\n",
                         Counted(effect.matches(), "match", "matches"), bots, verdict,
                         effect.mean_points(), DescribeArea(*best), DescribeArea(*worst));
}

class MapCheckCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &path_, "The map")->required();
    AddOption(app, "--season FILE", &season_file_, "Play by this season file's [matches]");
    AddOption(app, "--matches N", &simulation_.matches, "How many matches to simulate; may be 0");
    AddOption(app, "--bot NAME", &bot_, "The house bot that plays them",
              {kHouseBotNames.begin(), kHouseBotNames.end()});
    AddOption(app, "--players N", &players_, "How many seats each has, if the map has room");
    AddOption(app, "--seed S", &simulation_.seed, "The number that they are drawn from");
    return {.summary = "Show a map, and measure how fair it is",
            .details = "Rows and columns count from 0, the ring of void included.",
            .examples = {"darkforest map check forest.txt"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(simulation_.settings, ReadMatchSettings(season_file_, path_));
    DF_ASSIGN_OR_RETURN(v1::MapReport report, At(path_, ReportOnMap(simulation_.settings)));
    std::string text = absl::StrCat(
        DrawMap(report), "\n", report.rows_size() - 2, "×", report.rows(0).size() - 2, " with ",
        Counted(report.ground(), "ground cell"), ": room for ", Counted(report.items(), "item"),
        " and ", Counted(report.capacity(), "player"), " a match.\n", DescribeSealed(report));
    if (simulation_.matches > 0) {
      simulation_.lineup.assign(std::min(players_, report.capacity()), bot_);
      ProgressBar progress("matches", simulation_.matches);
      DF_ASSIGN_OR_RETURN(*report.mutable_start_effect(),
                          MeasureStartEffect(simulation_, [&] { progress.Advance(); }));
      text += DescribeStartEffect(report.start_effect(), Counted(simulation_.lineup.size(), bot_));
    }
    context.Print(report, text);
    return absl::OkStatus();
  }

  std::string path_;
  std::string season_file_;
  Simulation simulation_ = {.matches = 1000};
  std::string bot_ = "wanderer";
  uint32_t players_ = 10;
};

class MapGenerateCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "--seed S", &seed_, "The same seed and size give the same map");
    AddOption(app, "--size RxC", &size_, "Rows and columns, inside the ring of void");
    AddOption(app, "-o,--output FILE", &output_, "Write it there, instead of printing it");
    return {.summary = "Make a new map on which all ground can be reached",
            .examples = {"darkforest map generate --seed 7 --size 25x40 -o forest.txt"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const MapSize size, ParseMapSize(size_));
    v1::MatchSettings settings;
    settings.set_map(GenerateMap(seed_, size).ToText());
    const uint32_t seats = DefaultSettings().matches().max_seats();
    if (const auto fit = CompleteMatchSettings(settings, seats); !fit.ok()) {
      PrintNote(absl::StrCat("With the default settings, ", SentenceOf(fit.status()), "."));
    }
    if (!output_.empty()) DF_RETURN_IF_ERROR(WriteFile(output_, settings.map()));
    context.Print(settings, output_.empty() ? settings.map()
                                            : absl::StrCat("Wrote ", Printable(output_), "."));
    return absl::OkStatus();
  }

  uint64_t seed_ = 1;
  std::string size_ = "25x25";
  std::string output_;
};

}  // namespace

void AddMapCommands(CommandList& commands) {
  commands.Add<MapCheckCommand>("map check");
  commands.Add<MapGenerateCommand>("map generate");
}

}  // namespace darkforest::cli
