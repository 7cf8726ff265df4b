#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "tools/load/load.h"
#include "tools/load/policy.h"
#include "tools/load/tally.h"

namespace darkforest::load {
namespace {

constexpr int kLinesPerSeat = 4;
constexpr int kCenterLine = 1;

void ChooseChains(absl::string_view lanes, Random& random, std::string& chains) {
  chains.clear();
  int line = 0;
  for (const absl::string_view text : absl::StrSplit(lanes, '\n')) {
    if (line++ % kLinesPerSeat != kCenterLine) continue;
    if (line > kLinesPerSeat) chains += '\n';
    if (!text.empty()) AppendCheapChain(text, random, chains);
  }
}

void CountStep(const v1::PracticeResponse& response, Tally& tally) {
  for (const int32_t hp : response.hp()) tally.views += hp > 0;
  for (const v1::PracticeEnding& ending : response.endings()) {
    ++(ending.cause() == v1::DEATH_CAUSE_UNSPECIFIED ? tally.survivals : tally.deaths);
  }
  for (const v1::PracticeRefusal& refusal : response.refusals()) {
    tally.Fail(Refusal(absl::StatusCode::kInvalidArgument, "invalid_chain", refusal.reason()));
  }
}

}  // namespace

absl::StatusOr<v1::LoadReport> Practise(const MatchClient& server, const v1::PracticeSetup& setup,
                                        absl::Duration span) {
  const std::unique_ptr<PracticeStream> stream = server.Practice();
  Random random(SeedFromNumber(setup.seed()));
  Tally tally;
  v1::PracticeRequest request;
  *request.mutable_setup() = setup;
  v1::PracticeResponse response;
  while (absl::Now() - tally.began < span) {
    // A write that fails ends the reads too, and Finish says why.
    stream->Write(request);
    if (!stream->Read(response)) {
      absl::Status status = stream->Finish();
      if (tally.views == 0) return status;
      if (!absl::IsCancelled(status)) tally.Fail(status);
      break;
    }
    CountStep(response, tally);
    ChooseChains(response.lanes(), random, *request.mutable_step()->mutable_chains());
  }
  return tally.Report();
}

}  // namespace darkforest::load
