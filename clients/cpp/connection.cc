#include "clients/cpp/connection.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/rpc/channel/channel.h"

namespace darkforest {
namespace {

// gRPC has one code for every failure to connect, so only its words hint at TLS.
absl::string_view AdviceAfter(const absl::Status& failure) {
  const std::string words = absl::AsciiStrToLower(failure.message());
  if (absl::StrContains(words, "handshake") || absl::StrContains(words, "certificate")) {
    return "if it has no TLS set DARKFOREST_PLAINTEXT=1, and if its certificate is private set "
           "DARKFOREST_CA_FILE";
  }
  if (absl::StrContains(words, "socket closed") || absl::StrContains(words, "reset by peer")) {
    // A connection that was once made had the right kind of security.
    if (!absl::StrContains(words, "failed to connect")) return "the connection broke, so try again";
    return "try again, and if it has TLS unset DARKFOREST_PLAINTEXT or set DARKFOREST_CA_FILE";
  }
  return "check that it is running, and that this is its address";
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Connection>> Connection::Open(absl::string_view service,
                                                                   absl::string_view address,
                                                                   const ClientOptions& options) {
  const auto shortcut = options.shortcuts.find(std::string(address));
  const bool is_local = shortcut != options.shortcuts.end();
  DF_ASSIGN_OR_RETURN(std::shared_ptr<grpc::Channel> channel,
                      OpenChannel(is_local ? shortcut->second : address, {.plaintext = is_local}));
  return std::make_shared<const Connection>(service, address, std::move(channel));
}

absl::Status Connection::Explain(const grpc::Status& outcome) const {
  absl::Status status = FromGrpc(outcome);
  if (status.ok() || !ReasonOf(status).empty()) return status;
  if (absl::IsUnimplemented(status)) {
    return Refusal(status.code(), "wrong_service", "what listens at ", Printable(address_),
                   " is not the ", service_, "; check the port");
  }
  return Refusal(status.code(), "no_answer", "the ", service_, " at ", Printable(address_),
                 " did not answer; ", AdviceAfter(status), " (", Printable(status.message()), ")");
}

CallContext::CallContext(const ClientOptions& options)
    : cancel_on_stop_(options.stop, [this] { context_.TryCancel(); }) {
  if (!options.token.empty()) context_.AddMetadata("authorization", "Bearer " + options.token);
  if (!options.forwarded_for.empty())
    context_.AddMetadata("x-forwarded-for", options.forwarded_for);
}

}  // namespace darkforest
