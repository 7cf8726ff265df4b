#include <utility>

#include "common/base/status.h"
#include "services/registry/calls/calls.h"
#include "services/registry/calls/queued_check_in_calls.h"
#include "services/registry/log/event_reader.h"
#include "services/registry/rules/commands.h"

namespace darkforest::registry {
namespace {

// The reply to a check-in that has rolled, now or before.
Draft<v1::CheckInResponse> DraftReply(const BatchContext& batch, CheckInResult result) {
  Draft<v1::CheckInResponse> draft;
  if (result.rolled) {
    draft.response = CheckInReply(*std::move(result.rolled), /*repeat=*/false);
  } else {
    draft.complete = [number = result.repeat_of](Store& store,
                                                 v1::CheckInResponse& response) -> absl::Status {
      DF_ASSIGN_OR_RETURN(v1::Event event,
                          EventReader(store, response.receipt().season()).Event(number));
      response.MergeFrom(CheckInReply(std::move(event), /*repeat=*/true));
      return absl::OkStatus();
    };
  }
  *draft.response.mutable_receipt() = batch.Receipt();
  return draft;
}

class CheckInCall : public Call {
 public:
  CheckInCall(v1::CheckInRequest request, Done<v1::CheckInResponse> done)
      : request_(std::move(request)), done_(std::move(done)) {}

  absl::Status Decide(BatchContext& batch) override {
    DF_ASSIGN_OR_RETURN(CheckInResult result, CheckIn(batch.txn, batch.caller.player, request_));
    if (result.rolled || result.repeat_of != 0) {
      draft_ = DraftReply(batch, std::move(result));
    } else {
      batch.queued_check_ins.Add(batch.caller.player, std::exchange(done_, nullptr));
    }
    return absl::OkStatus();
  }

  void Answer(const BackgroundReader& background_reader) override {
    if (done_) Send(std::move(draft_), done_, background_reader);
  }

  void Refuse(const absl::Status& status) override {
    if (done_) done_(status);
  }

 private:
  const v1::CheckInRequest request_;
  // Null once it is queued for the sequencer.
  Done<v1::CheckInResponse> done_;
  Draft<v1::CheckInResponse> draft_;
};

// A player reads their nonce and commitment before each check-in, so that is when a stale secret
// is replaced, and the check-in then needs no second try.
template <typename Decider>
class GetPlayerCall : public SimpleCall<v1::GetPlayerResponse, Decider> {
 public:
  using Base = SimpleCall<v1::GetPlayerResponse, Decider>;
  GetPlayerCall(Decider decide, Done<v1::GetPlayerResponse> done)
      : Base(std::move(decide), std::move(done)) {}

  bool Writes(const Season& season) const override {
    const std::optional<Bytes32>& token_hash = this->route.caller.token_hash;
    return token_hash && season.HasStaleSecret(season.roster().WithToken(*token_hash));
  }

  absl::Status Decide(BatchContext& batch) override {
    ReplaceStaleSecret(batch.txn, batch.caller.player);
    return Base::Decide(batch);
  }
};

class AwaitSeatCall : public Call {
 public:
  AwaitSeatCall(uint32_t after_match, std::shared_ptr<SeatStream> stream)
      : after_match_(after_match), stream_(std::move(stream)) {}

  absl::Status Decide(BatchContext& batch) override {
    return batch.seat_waits.Add(batch, after_match_, stream_);
  }
  void Answer(const BackgroundReader& /*background_reader*/) override {}
  void Refuse(const absl::Status& status) override { stream_->Tell(status); }

 private:
  const uint32_t after_match_;
  const std::shared_ptr<SeatStream> stream_;
};

}  // namespace

std::unique_ptr<Call> MakeCall(const Caller& caller, v1::RegisterRequest request,
                               Done<v1::RegisterResponse> done,
                               std::optional<v1::CtfdAccount> ctfd) {
  Route route = {request.season(), caller, request.token()};
  auto decide = [request = std::move(request), ctfd = std::move(ctfd)](BatchContext& batch) {
    absl::StatusOr<v1::RegisterResponse> response = Register(batch.txn, request, ctfd);
    if (response.ok()) *response->mutable_receipt() = batch.Receipt();
    return response;
  };
  return MakeSimpleCall(std::move(route), std::move(decide), std::move(done));
}

std::unique_ptr<Call> MakeCall(const Caller& caller, v1::GetPlayerRequest request,
                               Done<v1::GetPlayerResponse> done) {
  Route route = {request.season(), caller};
  auto show = [request = std::move(request)](const ReadContext& context) {
    return Handle(context, request);
  };
  auto call = std::make_unique<GetPlayerCall<decltype(show)>>(std::move(show), std::move(done));
  call->route = std::move(route);
  return call;
}

std::unique_ptr<Call> MakeCall(const Caller& caller, v1::CheckInRequest request,
                               Done<v1::CheckInResponse> done) {
  Route route = {request.season(), caller};
  auto call = std::make_unique<CheckInCall>(std::move(request), std::move(done));
  call->route = std::move(route);
  return call;
}

std::unique_ptr<Call> MakeCall(const Caller& caller, const v1::AwaitSeatRequest& request,
                               std::shared_ptr<SeatStream> stream) {
  auto call = std::make_unique<AwaitSeatCall>(request.after_match(), std::move(stream));
  call->route = {request.season(), caller};
  return call;
}

}  // namespace darkforest::registry
