#include "services/registry/server/uploads.h"

#include <cstdint>
#include <memory>

#include "common/base/status.h"
#include "common/game/limits.h"
#include "services/registry/calls/calls.h"

namespace darkforest::registry {

constexpr size_t kUploadBytesUnderWay = 16 * limits::kUploadBytes;

void Uploads::Submit(const Caller& caller, v1::SubmitRequest request,
                     Done<v1::SubmitResponse> done) {
  const size_t bytes = request.SpaceUsedLong();
  const Done<v1::SubmitResponse> finish =
      [this, bytes, done = std::move(done)](absl::StatusOr<v1::SubmitResponse> response) {
        bytes_under_way_ -= bytes;
        done(std::move(response));
      };
  const auto under_way = bytes_under_way_ += bytes;
  if (under_way > kUploadBytesUnderWay) {
    return finish(Refusal(absl::StatusCode::kUnavailable, "overloaded",
                          "this registry is busy with other uploads; try again shortly"));
  }
  const UploadLimitRequest lookup = {request.season()};
  const auto held = std::make_shared<const v1::SubmitRequest>(std::move(request));
  Done<int64_t> with_limit = [this, caller, held, finish](const absl::StatusOr<int64_t>& limit) {
    if (!limit.ok()) return finish(limit.status());
    thread_.Post([this, caller, held, finish, most_bytes = *limit] {
      absl::StatusOr<Upload> upload = PrepareUpload(*held, most_bytes);
      if (!upload.ok()) return finish(upload.status());
      dispatch_(MakeCall(caller, *std::move(upload), finish));
    });
  };
  dispatch_(MakeCall(caller, lookup, std::move(with_limit)));
}

}  // namespace darkforest::registry
