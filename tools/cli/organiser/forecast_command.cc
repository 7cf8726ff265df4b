#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "common/base/time_text.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/organiser/commands.h"
#include "tools/forecast/forecast.h"
#include "tools/organiser/season_file.h"

namespace darkforest::cli {
namespace {

// As many evenly spaced rows as fit a screen.
std::string FormatSurvivors(const v1::Forecast& forecast) {
  constexpr int kMostRows = 32;
  const int stride = (forecast.survivors_size() + kMostRows - 1) / kMostRows;
  Table table({">After", ">Survivors"});
  for (int row = 0; row < forecast.survivors_size(); row += stride) {
    const v1::Forecast::Survivors& survivors = forecast.survivors(row);
    table.AddRow(FormatSpan(absl::Seconds(survivors.after_seconds())),
                 absl::StrFormat("%.*f", survivors.players() < 10 ? 1 : 0, survivors.players()));
  }
  return table.ToText();
}

class ForecastCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "A season file")->required();
    AddOption(app, "--players N", &players_, "How many will register")->required();
    return {.summary = "Simulate how long a season will last",
            .details =
                "Every simulated player checks in as soon as grace opens. Real players miss "
                "deadlines, so a real season is somewhat shorter. --json has the survivors of "
                "every day.",
            .examples = {"darkforest season forecast season.toml --players 5000"}};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const v1::SeasonSettings settings, ReadSeasonFile(file_, absl::Now()));
    DF_ASSIGN_OR_RETURN(const v1::Forecast forecast,
                        ForecastSeason(settings, players_, ForecastEffort::kCareful));
    context.Print(forecast,
                  absl::StrCat(SummariseForecast(forecast), "\n\n", FormatSurvivors(forecast)));
    return absl::OkStatus();
  }

  std::string file_;
  uint32_t players_ = 0;
};

}  // namespace

void AddForecastCommand(CommandList& commands) { commands.Add<ForecastCommand>("season forecast"); }

}  // namespace darkforest::cli
