#pragma once

#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "tests/services/registry/cluster/cluster.h"

namespace darkforest::registry {

// A season that takes submissions, whose runners and hosts the test stands in for. Players call one
// replica, and runners the other.
class LadderTest : public ClusterTest {
 protected:
  void Open(const std::string& changes = "") {
    front_.CreateSeason("mode: MODE_ARENA_ONLY bots: BOTS_SUBMITTED");
    front_.Register({"ann", "bob", "cat"});
    Update(changes);
  }

  void Update(const std::string& changes) {
    ASSERT_THAT(CALL(front_, UpdateSeason, absl::StrCat("changes { ", changes, " }")), IsOk());
  }

  absl::StatusOr<v1::SubmitResponse> Submit(const std::string& name, const std::string& source) {
    return CALL(front_, Submit,
                absl::StrCat("files { files { path: 'bot.py' contents: '", source, "' } }"), name);
  }

  static std::string TextOf(const v1::VersionId& id) {
    return absl::StrCat("{ season: ", id.season(), " player: ", id.player(),
                        " version: ", id.version(), " hash: '", absl::CEscape(id.hash()), "' }");
  }

  v1::AwaitWorkResponse Ask(const std::string& runner, const std::string& more = "") {
    return CALL(back_, AwaitWork, absl::StrCat("runner_id: '", runner, "' ", more)).value();
  }

  // The version that `runner` is given to check. It is empty if there is none.
  v1::VersionId Take(const std::string& runner, const std::vector<v1::VersionId>& checking = {}) {
    std::string request = "wants_check: true";
    for (const v1::VersionId& id : checking) absl::StrAppend(&request, " checking ", TextOf(id));
    return Ask(runner, request).check().id();
  }

  void Finish(const std::string& runner, const v1::VersionId& id, const std::string& failure = "") {
    ASSERT_THAT(CALL(back_, FinishCheck,
                     absl::StrCat("runner_id: '", runner, "' id ", TextOf(id),
                                  " build: 'built' check { failure: '", failure, "' }")),
                IsOk());
  }

  // Makes `source` the version that plays.
  v1::VersionId Enter(const std::string& name, const std::string& source) {
    EXPECT_THAT(Submit(name, source), IsOk());
    v1::VersionId id = Take("r");
    Finish("r", id);
    return id;
  }

  // Lets time pass with a runner there.
  void PassWithRunner(int seconds) {
    Pass(seconds, [this] { Ask("r"); });
  }

  // Plays out the running match, which has these scores.
  void Score(const std::vector<int>& scores) {
    const v1::Lease lease =
        CALL(back_, ClaimMatches, "host_id: 'h' address: 'h:1'").value().matches(0).lease();
    std::string write = absl::StrCat("lease { season: 1 match: ", lease.match(),
                                     " fence: ", lease.fence(), " } tick {} replay: 'it' result {");
    for (const int score : scores) absl::StrAppend(&write, " seats { score: ", score, " }");
    ASSERT_THAT(CALL(back_, StoreTicks, absl::StrCat("writes { ", write, " } }")), IsOk());
  }

  std::vector<v1::VersionState> StatesOf(const std::string& name) {
    const v1::ListVersionsResponse list = CALL(front_, ListVersions, "", name).value();
    std::vector<v1::VersionState> states;
    for (const v1::Version& version : list.versions()) states.push_back(version.state());
    return states;
  }

  // Each seat's version in the latest match.
  std::vector<uint32_t> SeatedVersions() {
    const v1::MatchOpened match = EventsOf(v1::Event::kMatchOpened).back().match_opened();
    std::vector<uint32_t> versions;
    for (const v1::Seat& seat : match.seats()) versions.push_back(seat.version());
    return versions;
  }

  size_t Matches() { return EventsOf(v1::Event::kMatchOpened).size(); }
  std::string WaitingFor() { return CALL(front_, GetSeason, "").value().season().waiting_for(); }
  bool HasBuild(const v1::VersionId& id) { return CALL(back_, GetBuild, "id " + TextOf(id)).ok(); }

  static constexpr auto kChecking = v1::VERSION_STATE_CHECKING;
  static constexpr auto kPlaying = v1::VERSION_STATE_PLAYING;
  static constexpr auto kFailed = v1::VERSION_STATE_FAILED;
  static constexpr auto kReplaced = v1::VERSION_STATE_REPLACED;

  TestReplica& front_ = StartReplica({.snapshot_events = 3});
  TestReplica& back_ = StartReplica({.snapshot_events = 3});
};

}  // namespace darkforest::registry
