#pragma once

#include <functional>

#include "absl/cleanup/cleanup.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "common/base/status.h"
#include "services/registry/log/observer.h"
#include "services/registry/log/store.h"

namespace darkforest::registry {

// Takes the answer to a call, once, after all that it rests on is committed.
template <typename Response>
using Done = std::function<void(absl::StatusOr<Response>)>;

enum class Ending { kCommit, kNothingToCommit };

// Runs `work` in a transaction, which is undone unless it returns kCommit.
inline absl::Status Transact(Store& store, Observer& observer,
                             absl::FunctionRef<absl::StatusOr<Ending>()> work) {
  DF_RETURN_IF_ERROR(store.Begin());
  const absl::Cleanup undo = [&store] { store.Rollback(); };
  DF_ASSIGN_OR_RETURN(const Ending ending, work());
  if (ending == Ending::kNothingToCommit) return absl::OkStatus();
  observer.CommitBegan();
  absl::Status status = store.Commit();
  observer.CommitEnded(status);
  return status;
}

}  // namespace darkforest::registry
