#pragma once

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "common/game/roles.h"
#include "google/protobuf/message.h"

// What a handler holds of a unary call. Each handle stays safe to use after the call is over, when
// it does nothing.
namespace darkforest {

// A unary call of any type. Handlers see it as a Reply.
class UnaryCall {
 public:
  virtual ~UnaryCall() = default;
  virtual const Caller& caller() const = 0;
  virtual void Answer(const google::protobuf::Message& response) = 0;
  virtual void Refuse(const absl::Status& status) = 0;
};

// The way to answer a unary call, now or later, from any thread. Copies share the call, which stays
// open until one of them sends. Only the first answer counts.
template <typename Response>
class Reply {
 public:
  explicit Reply(std::shared_ptr<UnaryCall> call) : call_(std::move(call)) {}

  const Caller& caller() const { return call_->caller(); }

  void Send(const Response& response) const { call_->Answer(response); }
  void Send(const absl::Status& refusal) const { call_->Refuse(refusal); }
  void Send(const absl::StatusOr<Response>& result) const {
    result.ok() ? Send(*result) : Send(result.status());
  }

 private:
  std::shared_ptr<UnaryCall> call_;
};

}  // namespace darkforest
