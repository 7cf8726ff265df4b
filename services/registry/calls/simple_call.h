#pragma once

#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

#include "absl/status/statusor.h"
#include "services/registry/calls/call.h"

namespace darkforest::registry {

// A response, and how to add what only the store has, if it needs anything.
template <typename Response>
struct Draft {
  Response response;
  std::function<absl::Status(Store&, Response&)> complete;
};

template <typename Response>
void Send(Draft<Response> draft, const Done<Response>& done,
          const BackgroundReader& background_reader) {
  if (!draft.complete) return done(std::move(draft.response));
  const absl::Status queued =
      background_reader([draft = std::move(draft), done](Store& store) mutable {
        const absl::Status status = draft.complete(store, draft.response);
        status.ok() ? done(std::move(draft.response)) : done(status);
      });
  if (!queued.ok()) done(queued);
}

// A call whose Decider gives its Response, or a Draft of it, from a BatchContext or a ReadContext.
template <typename Response, typename Decider>
class SimpleCall : public Call {
 public:
  SimpleCall(Decider decide, Done<Response> done)
      : decide_(std::move(decide)), done_(std::move(done)) {}

  bool Writes(const Season& /*season*/) const override { return kWrites; }

  absl::Status Read([[maybe_unused]] const ReadContext& context) override {
    if constexpr (!kWrites) {
      const ReadContext shown = context.Shown();
      return Keep(decide_(shown));
    }
    return absl::OkStatus();
  }
  absl::Status Decide(BatchContext& batch) override {
    if constexpr (kWrites) return Keep(decide_(batch));
    return Read(batch);
  }

  void Answer(const BackgroundReader& background_reader) override {
    Send(std::move(draft_), done_, background_reader);
  }
  void Refuse(const absl::Status& status) override { done_(status); }

 private:
  static constexpr bool kWrites = !std::is_invocable_v<Decider, const ReadContext&>;

  absl::Status Keep(absl::StatusOr<Response> result) {
    if (!result.ok()) return result.status();
    draft_.response = *std::move(result);
    return absl::OkStatus();
  }
  absl::Status Keep(absl::StatusOr<Draft<Response>> result) {
    if (!result.ok()) return result.status();
    draft_ = *std::move(result);
    return absl::OkStatus();
  }

  Decider decide_;
  Done<Response> done_;
  Draft<Response> draft_;
};

template <typename Response, typename Decider>
std::unique_ptr<Call> MakeSimpleCall(Route route, Decider decide, Done<Response> done) {
  auto call = std::make_unique<SimpleCall<Response, Decider>>(std::move(decide), std::move(done));
  call->route = std::move(route);
  return call;
}

}  // namespace darkforest::registry
