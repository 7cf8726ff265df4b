#include <cerrno>
#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/wording/wording.h"
#include "services/registry/rules/drand.h"
#include "services/registry/rules/views.h"
#include "tools/audit/drand_comparison.h"
#include "tools/audit/export_file.h"
#include "tools/audit/export_season.h"
#include "tools/audit/receipts.h"
#include "tools/cli/frame/context.h"
#include "tools/cli/frame/freeze_note.h"
#include "tools/cli/frame/output.h"
#include "tools/cli/frame/progress_bar.h"
#include "tools/cli/frame/standings_table.h"
#include "tools/cli/spectator/commands.h"

namespace darkforest::cli {
namespace {

class ExportSeasonCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "-o,--output FILE", &file_, "Where to write it")->required();
    return {.summary = "Save a season's public events and replays, for an audit",
            .details =
                "Anyone may export a season, while it runs or after its end. During a freeze it "
                "stops there, unless the admin's token is given.",
            .examples = {"darkforest export season -o season.export"},
            .reach = Reach::kRegistry};
  }

  absl::Status Run(Context& context) override {
    DF_ASSIGN_OR_RETURN(const RegistryClient registry, context.Registry());
    DF_RETURN_IF_ERROR(NoteAnyFreeze(registry));
    DF_ASSIGN_OR_RETURN(const v1::ExportSummary summary, audit::ExportSeason(registry, file_));
    context.Print(summary, absl::StrCat("Wrote ", Counted(summary.head().event(), "event"), " and ",
                                        Counted(summary.replays(), "replay"), " of season ",
                                        summary.head().season(),
                                        ". Check them with: darkforest audit ", Printable(file_)));
    return absl::OkStatus();
  }

  std::string file_;
};

std::string DescribeUnprovedValues(const v1::SequencerSource& source) {
  std::string text;
  const std::string name = source.source().empty() ? "no named source" : Printable(source.source());
  if (!source.unproved_values().empty()) {
    absl::StrAppend(&text, "  ", Counted(source.unproved_values_size(), "beacon value"), " behind ",
                    Counted(source.rolls(), "roll"), ", said to be from ", name,
                    registry::DrandChainIn(source.source())
                        ? "; compare them with a relay by --drand URL\n"
                        : "; the sequencer could have chosen them\n");
  }
  if (source.rolls_past_a_round() > 0) {
    absl::StrAppend(&text, "  ", Counted(source.rolls_past_a_round(), "roll"),
                    " passed over a round of ", name,
                    ": the sequencer missed it, or held it back\n");
  }
  return text;
}

std::string DescribeComparedValues(const v1::AuditReport& report) {
  std::string text;
  for (const v1::SequencerSource& source : report.sequencer_sources()) {
    if (source.values_compared() == 0) continue;
    absl::StrAppend(&text, "The relay agrees with ", Counted(source.values_compared(), "value"),
                    " of ", Printable(source.source()), ", behind ",
                    Counted(source.rolls(), "roll"), ".\n");
  }
  return text.empty() ? "" : "\n" + text;
}

std::string ListEvents(const google::protobuf::RepeatedPtrField<v1::Event>& events) {
  std::string text;
  for (const v1::Event& event : events) {
    absl::StrAppend(&text, "  event ", event.number(), ": ", DescribeEvent(event), "\n");
  }
  return text;
}

std::string DescribeRulings(const v1::AuditReport& report) {
  return report.rulings().empty() ? ""
                                  : "\nThe organiser's decisions:\n" + ListEvents(report.rulings());
}

std::string DescribeUnproved(const v1::AuditReport& report) {
  std::string text = ListEvents(report.unproved());
  for (const v1::SequencerSource& source : report.sequencer_sources()) {
    text += DescribeUnprovedValues(source);
  }
  if (report.restarts() > 0 || report.secrets_replaced() > 0) {
    absl::StrAppend(&text, "  ", Counted(report.restarts(), "restart"), " of the registry, and ",
                    Counted(report.secrets_replaced(), "secret"),
                    " replaced without being revealed\n");
  }
  if (report.matches_pruned() > 0) {
    absl::StrAppend(&text, "  ", Counted(report.matches_pruned(), "match", "matches"),
                    " could not be played again: the replays were pruned\n");
  }
  for (const v1::Receipt& receipt : report.receipts_lost()) {
    absl::StrAppend(&text, "  the receipt for event ", receipt.event(),
                    " is from a stretch that a restore lost\n");
  }
  if (report.receipts_of_other_logs() > 0) {
    absl::StrAppend(&text, "  ", Counted(report.receipts_of_other_logs(), "receipt"),
                    " for another season ", report.season().id(),
                    ": that of another registry, or one that was wiped\n");
  }
  if (report.receipts_after_freeze() > 0) {
    absl::StrAppend(&text, "  ", Counted(report.receipts_after_freeze(), "receipt"),
                    " from after the freeze: export again once the season is finalised\n");
  }
  if (report.receipts_matched() == 0) {
    text += "  that this is the history the players saw: only their receipts can show it\n";
  }
  return text.empty() ? "" : "\nNot proved:\n" + text;
}

std::string DescribeAudit(const v1::AuditReport& report) {
  const v1::Season& season = report.season();
  v1::ListStandingsResponse leaders;
  *leaders.mutable_standings() = report.leaders();
  leaders.set_ranking(registry::OwnRanking(season.settings()));
  return absl::StrCat(
      "Season ", season.id(), ", ", Printable(season.settings().name()), ", keeps every rule.\n\n",
      FormatFields({{"State", DescribeState(season)},
                    {"Events", absl::StrCat(season.head().event())},
                    {"Head", ToHex(season.head().head())},
                    {"Rolls checked", absl::StrCat(report.check_ins())},
                    {"Matches re-run", absl::StrCat(report.matches_rerun())},
                    {"Receipts that fit", absl::StrCat(report.receipts_matched())},
                    {"Standings", report.standings_compared() ? "as the registry shows them"
                                                              : "worked out from the events"}}),
      "\n", StandingsTable(leaders), DescribeRulings(report), DescribeComparedValues(report),
      DescribeUnproved(report));
}

class AuditCommand : public Command {
  Usage Describe(CLI::App& app) override {
    AddOption(app, "FILE", &file_, "What `darkforest export season` wrote")->required();
    AddOption(app, "--receipts DIR", &receipts_,
              "Also check the receipts kept in and under this folder");
    AddOption(app, "--drand URL", &relay_,
              "Also compare the drand values that decided a roll with this relay's");
    return {.summary = "Check offline that an exported season kept every rule",
            .details =
                "It decides every event again and plays every match again. It exits with 1, naming "
                "the first event that is wrong, if there is one. Only receipts catch a history "
                "that was forged consistently from the start. It goes online only with --drand.",
            .examples = {"darkforest audit season.export",
                         "darkforest audit season.export --receipts ~/.config/darkforest",
                         "darkforest audit season.export --drand https://api.drand.sh"}};
  }

  absl::Status Run(Context& context) override {
    std::ifstream in(file_, std::ios::binary);
    if (!in) return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", Printable(file_)));
    std::vector<audit::KeptReceipts> receipts;
    if (!receipts_.empty()) {
      DF_ASSIGN_OR_RETURN(receipts, audit::ReadReceipts(receipts_));
    }
    DF_ASSIGN_OR_RETURN(v1::AuditReport report,
                        At(file_, audit::AuditExport(in, std::move(receipts))));
    if (!relay_.empty()) {
      ProgressBar bar("values", audit::CountDrandValues(report));
      DF_RETURN_IF_ERROR(audit::CompareWithDrand(relay_, report, [&bar] { bar.Advance(); }));
    }
    context.Print(report, DescribeAudit(report));
    return absl::OkStatus();
  }

  std::string file_;
  std::string receipts_;
  std::string relay_;
};

}  // namespace

void AddAuditCommands(CommandList& commands) {
  commands.Add<ExportSeasonCommand>("export season");
  commands.Add<AuditCommand>("audit");
}

}  // namespace darkforest::cli
