// ArrayMatches as the class `Matches`.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "common/base/status.h"
#include "common/game/limits.h"
#include "tools/training/array_matches.h"
#include "tools/training/python/binding.h"

namespace darkforest::training {
namespace {

// Far more than is useful, and few enough that no row's number overflows.
constexpr uint32_t kMostRows = 1 << 20;

using RewardNumbers = std::array<float, sizeof(Rewards) / sizeof(float)>;

PracticePlan PlanFrom(const std::string& setup) {
  return OrRaise(PracticePlan::From(ParseMessage<v1::PracticeSetup>(setup), kMostRows));
}

py::tuple EpisodeToPython(const Episode& episode) {
  py::list chains;
  for (const Chain& chain : episode.chains) chains.append(chain.ToText());
  return py::make_tuple(py::bytes(AsString(episode.seed)),
                        py::bytes(std::string(episode.actions.begin(), episode.actions.end())),
                        chains);
}

Episode EpisodeFromPython(const py::tuple& fields) {
  const auto actions = fields[1].cast<std::string>();
  Episode episode = {.seed = ParseSeed(fields[0].cast<std::string>()),
                     .actions = {actions.begin(), actions.end()}};
  for (const std::string& text : fields[2].cast<std::vector<std::string>>()) {
    episode.chains.push_back(OrRaise(Chain::ParseOrNothing(text, limits::kSteps)));
  }
  return episode;
}

class BoundMatches {
 public:
  BoundMatches(const std::string& setup, const py::tuple& tables, uint32_t learners, size_t depth,
               const RewardNumbers& rewards)
      : matches_(PlanFrom(setup), TablesFrom(tables),
                 {learners, depth, std::bit_cast<Rewards>(rewards)}) {}

  void Reset(uint64_t seed, py::handle lanes, py::handle bags, py::handle numbers) {
    Buffers buffers;
    const ObservationArrays out = TakeObservations(buffers, lanes, bags, numbers);
    WithoutGil([&] {
      matches_.Reset(seed);
      matches_.Observe(out);
    });
  }

  // Gives how many learners ended.
  uint32_t Step(py::handle actions, const std::vector<std::string>& texts, py::handle lanes,
                py::handle bags, py::handle numbers, py::handle rewards, py::handle ended,
                py::handle endings) {
    Buffers buffers;
    const ObservationArrays out = TakeObservations(buffers, lanes, bags, numbers);
    const size_t learners = size_t{matches_.plan().matches} * matches_.options().learners;
    auto* const ends = buffers.Take<int32_t>(endings, 4 * learners);
    const OutcomeArrays outcome = {buffers.Take<float>(rewards, learners),
                                   buffers.Take<bool>(ended, learners),
                                   ends,
                                   ends + learners,
                                   ends + 2 * learners,
                                   ends + 3 * learners};
    const auto* const given = buffers.Take<const int64_t>(actions, rows());
    // Without the GIL, another thread could change an action between its check and its use.
    const std::vector<int64_t> chosen(given, given + rows());
    absl::Status status;
    WithoutGil([&] { status = matches_.Step(chosen, texts, out, outcome); });
    if (!status.ok()) throw py::value_error(std::string(SentenceOf(status)));
    return matches_.learners_ended();
  }

  // Restarts the given matches, or else those that just ended, and writes only their rows.
  void Restart(const std::optional<std::vector<uint32_t>>& given, py::handle lanes, py::handle bags,
               py::handle numbers) {
    Buffers buffers;
    const ObservationArrays out = TakeObservations(buffers, lanes, bags, numbers);
    const std::vector<uint32_t>& indexes = given ? *given : Idle().just_ended();
    for (const uint32_t index : indexes) CheckIndex(index);
    if (indexes.empty()) return;
    WithoutGil([&] {
      for (const uint32_t index : indexes) matches_.Restart(index, out);
    });
  }

  void Observe(py::handle lanes, py::handle bags, py::handle numbers) {
    Buffers buffers;
    const ObservationArrays out = TakeObservations(buffers, lanes, bags, numbers);
    WithoutGil([&] { matches_.Observe(out); });
  }

  py::dict Refusals() const { return py::cast(Idle().refusals()); }

  void WriteState(const py::tuple& arrays) const {
    const uint32_t count = Idle().plan().matches;
    Buffers buffers;
    Encoding::StateArrays out = buffers.TakeState(arrays, matches_.at(0).match(), count);
    for (uint32_t index = 0; index < count; ++index) {
      matches_.encoding().WriteState(matches_.at(index).match(), out);
    }
  }

  py::tuple Snapshot(uint32_t index) const {
    CheckIndex(index);
    const LoggedMatch& logged = Idle().at(index);
    return SnapshotOf(matches_.plan().setup.settings(), logged.match(), logged.episode().seed);
  }

  py::bytes ReplayFile(uint32_t index, const std::vector<std::string>& names) const {
    CheckIndex(index);
    const Episode& episode = Idle().LastEnded(index);
    if (episode.actions.empty()) {
      Raise(Refusal(absl::StatusCode::kFailedPrecondition, "no_episode", "no episode of match ",
                    index, " has ended yet; step until one has"));
    }
    return ReplayOf(matches_.plan(), matches_.encoding(), episode, names);
  }

  py::tuple Save() const {
    py::list places;
    for (const ArrayMatches::Saved& saved : Idle().Save()) {
      places.append(py::make_tuple(saved.resets, EpisodeToPython(saved.current),
                                   EpisodeToPython(saved.last_ended)));
    }
    return py::make_tuple(matches_.plan().seed, places);
  }

  void Restore(uint64_t seed, const std::vector<py::tuple>& places) {
    std::vector<ArrayMatches::Saved> saved;
    saved.reserve(places.size());
    for (const py::tuple& place : places) {
      saved.push_back(
          {place[0].cast<uint64_t>(), EpisodeFromPython(place[1]), EpisodeFromPython(place[2])});
    }
    const auto fits = [&](const ArrayMatches::Saved& place) {
      return CanPlay(place.current) && CanPlay(place.last_ended);
    };
    if (saved.size() != matches_.plan().matches || !std::ranges::all_of(saved, fits)) {
      throw py::value_error("this saved environment is damaged");
    }
    WithoutGil([&] { matches_.Restore(seed, std::move(saved)); });
  }

 private:
  size_t rows() const { return size_t{matches_.plan().matches} * matches_.plan().own_seats; }

  ObservationArrays TakeObservations(Buffers& buffers, py::handle lanes, py::handle bags,
                                     py::handle numbers) const {
    auto* const hp = buffers.Take<int32_t>(numbers, 4 * rows());
    return {buffers.Take<uint8_t>(lanes, rows() * 3 * matches_.options().depth),
            buffers.Take<int32_t>(bags, rows() * Inventory::kKinds),
            hp,
            hp + rows(),
            hp + 2 * rows(),
            hp + 3 * rows()};
  }

  bool CanPlay(const Episode& episode) const {
    const auto is_known = [&](uint8_t action) {
      return action < matches_.encoding().actions() || action == Episode::kChainAction;
    };
    const size_t chains = std::ranges::count(episode.actions, Episode::kChainAction);
    return episode.actions.size() % matches_.plan().own_seats == 0 &&
           chains == episode.chains.size() && std::ranges::all_of(episode.actions, is_known);
  }

  void CheckIndex(uint32_t index) const {
    if (index >= matches_.plan().matches) throw py::index_error("there is no such match");
  }

  // The matches, unless another thread is at work on them.
  const ArrayMatches& Idle() const {
    if (busy_)
      throw std::runtime_error("another thread is using this environment; give each its own");
    return matches_;
  }

  template <typename Work>
  void WithoutGil(Work work) {
    Idle();
    busy_ = true;
    const absl::Cleanup done = [this] { busy_ = false; };
    const py::gil_scoped_release release;
    work();
  }

  ArrayMatches matches_;
  // The GIL guards it.
  bool busy_ = false;
};

}  // namespace

void BindMatches(py::module_& module) {
  module.def("complete_settings", [](const std::string& setup) {
    return py::bytes(PlanFrom(setup).setup.settings().SerializeAsString());
  });
  module.def("first_snapshot", [](const std::string& setup) {
    const PracticePlan plan = PlanFrom(setup);
    const Bytes32 seed = plan.SeedOf(0, 0);
    return SnapshotOf(plan.setup.settings(), Match(plan.setup, seed), seed);
  });
  py::class_<BoundMatches>(module, "Matches", py::module_local())
      .def(py::init<const std::string&, const py::tuple&, uint32_t, size_t, const RewardNumbers&>())
      .def("reset", &BoundMatches::Reset)
      .def("step", &BoundMatches::Step)
      .def("restart", &BoundMatches::Restart)
      .def("observe", &BoundMatches::Observe)
      .def("refusals", &BoundMatches::Refusals)
      .def("write_state", &BoundMatches::WriteState)
      .def("snapshot", &BoundMatches::Snapshot)
      .def("replay_file", &BoundMatches::ReplayFile)
      .def("save", &BoundMatches::Save)
      .def("restore", &BoundMatches::Restore);
}

}  // namespace darkforest::training
