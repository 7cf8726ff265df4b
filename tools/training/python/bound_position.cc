// A bare match as the class `Position`, for search.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "common/base/status.h"
#include "services/match/engine/messages.h"
#include "services/match/replay/playback.h"
#include "services/match/replay/replay.h"
#include "tools/training/python/binding.h"

namespace darkforest::training {
namespace {

class BoundPosition {
 public:
  static BoundPosition From(const py::tuple& snapshot, const py::tuple& tables) {
    const auto settings = ParseMessage<v1::MatchSettings>(snapshot[0].cast<std::string>());
    const auto frame = ParseMessage<v1::Frame>(snapshot[1].cast<std::string>());
    const Bytes32 seed = ParseSeed(snapshot[2].cast<std::string>());
    const MatchSetup setup = OrRaise(MatchSetup::Compile(settings, frame.seats_size()));
    return {std::make_shared<const Shared>(
                Shared{setup.settings(), seed, {TablesFrom(tables), setup.rules().max_steps}}),
            OrRaise(Match::Resume(setup, frame, seed, snapshot[3].cast<uint64_t>()))};
  }

  void Step(const py::sequence& choices) {
    if (match_.over()) {
      Raise(Refusal(absl::StatusCode::kFailedPrecondition, "match_over", "this match is over"));
    }
    if (py::isinstance<py::str>(choices) || choices.size() != match_.seats()) {
      throw py::value_error(absl::StrCat("give a list of ", match_.seats(), " actions"));
    }
    absl::InlinedVector<Move, 16> moves;
    for (const SeatNumber seat : match_.all_seats()) {
      const Chain chain = ChainFrom(py::object(choices[seat.value()]), seat);
      if (!chain.empty() && match_.alive(seat)) moves.push_back({seat, chain});
    }
    match_.Step({}, moves);
  }

  py::tuple Snapshot() const { return SnapshotOf(shared_->settings, match_, shared_->seed); }

  // The fields of a View, or None for a seat that is dead.
  py::object ViewOf(uint32_t seat) const {
    if (seat >= match_.seats()) throw py::index_error("there is no such seat");
    if (!match_.alive(SeatNumber(seat))) return py::none();
    const View view = match_.ViewOf(SeatNumber(seat));
    const auto text = [](absl::string_view letters) {
      return py::str(letters.data(), letters.size());
    };
    return py::make_tuple(view.tick.value(), view.hp, view.armor,
                          static_cast<int>(ToProto(view.facing)), text(view.left),
                          text(view.center), text(view.right), text(view.bag),
                          view.last_chain.ToText());
  }

  template <auto kValueOf>
  py::list BySeat() const {
    py::list values;
    for (const SeatNumber seat : match_.all_seats()) values.append((match_.*kValueOf)(seat));
    return values;
  }

  void WriteState(const py::tuple& arrays) const {
    Buffers buffers;
    Encoding::StateArrays out = buffers.TakeState(arrays, match_, 1);
    shared_->encoding.WriteState(match_, out);
  }

  const Match& match() const { return match_; }

 private:
  // What all copies of a position have in common.
  struct Shared {
    v1::MatchSettings settings;
    Bytes32 seed;
    Encoding encoding;
  };

  BoundPosition(std::shared_ptr<const Shared> shared, Match match)
      : shared_(std::move(shared)), match_(std::move(match)) {}

  Chain ChainFrom(py::handle choice, SeatNumber seat) const {
    if (choice.is_none()) return {};
    if (py::isinstance<py::str>(choice)) {
      return OrRaise(Chain::ParseOrNothing(choice.cast<std::string>(), match_.rules().max_steps));
    }
    const Encoding& encoding = shared_->encoding;
    const size_t action =
        PyIndex_Check(choice.ptr()) ? PyNumber_AsSsize_t(choice.ptr(), nullptr) : -1;
    if (action >= encoding.actions()) {
      PyErr_Clear();
      throw py::value_error(absl::StrCat("an action is a whole number from 0 to ",
                                         encoding.actions() - 1, ", a chain or None"));
    }
    if (const std::string& why = encoding.RefusalOf(action); !why.empty()) {
      Raise(Refusal(absl::StatusCode::kInvalidArgument, "invalid_chain", why));
    }
    const std::string& bag = match_.fighter(seat).bag;
    Chain chain;
    encoding.FillChain(action, bag.empty() ? Inventory() : encoding.InventoryOf(bag), chain);
    return chain;
  }

  std::shared_ptr<const Shared> shared_;
  Match match_;
};

py::tuple SnapshotFromReplay(const std::string& file, int64_t tick) {
  const Replay replay = OrRaise(DecodeReplay(file));
  const uint32_t ticks = replay.header.result().ticks();
  if (tick < 0 || tick > ticks) {
    Raise(Refusal(absl::StatusCode::kInvalidArgument, "no_such_tick",
                  "this replay goes from tick 0 to ", ticks, ", not ", tick));
  }
  Playback playback = OrRaise(Playback::Start(replay));
  while (playback.match().tick().value() < tick) {
    if (const absl::Status status = playback.Advance(); !status.ok()) Raise(status);
  }
  return SnapshotOf(replay.header.settings(), playback.match(), ParseSeed(replay.header.seed()));
}

}  // namespace

void BindPosition(py::module_& module) {
  module.def("replay_snapshot", &SnapshotFromReplay);
  py::class_<BoundPosition>(module, "Position", py::module_local())
      .def(py::init(&BoundPosition::From))
      .def("copy", [](const BoundPosition& self) { return std::make_unique<BoundPosition>(self); })
      .def("step", &BoundPosition::Step)
      .def("snapshot", &BoundPosition::Snapshot)
      .def("view", &BoundPosition::ViewOf)
      .def("scores", &BoundPosition::BySeat<&Match::score>)
      .def("alive", &BoundPosition::BySeat<&Match::alive>)
      .def("write_state", &BoundPosition::WriteState)
      .def("tick", [](const BoundPosition& self) { return self.match().tick().value(); })
      .def("over", [](const BoundPosition& self) { return self.match().over(); });
}

}  // namespace darkforest::training
