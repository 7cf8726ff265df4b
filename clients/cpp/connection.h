#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cpp/client_options.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"

// What the two clients share. This is the only header of the folder that includes gRPC.
namespace darkforest {

class Connection {
 public:
  // `service` is what messages call the far side, such as "registry".
  static absl::StatusOr<std::shared_ptr<const Connection>> Open(absl::string_view service,
                                                                absl::string_view address,
                                                                const ClientOptions& options);

  Connection(absl::string_view service, absl::string_view address,
             std::shared_ptr<grpc::Channel> channel)
      : service_(service), address_(address), channel_(std::move(channel)) {}

  const std::string& address() const { return address_; }
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  // How a call ended. A failure that is not the server's own refusal gains the server's address.
  absl::Status Explain(const grpc::Status& outcome) const;

 private:
  std::string service_;
  std::string address_;
  std::shared_ptr<grpc::Channel> channel_;
};

// The context of one call, which carries the options' metadata and is cancelled by their stop.
class CallContext {
 public:
  explicit CallContext(const ClientOptions& options);

  grpc::ClientContext* get() { return &context_; }

 private:
  grpc::ClientContext context_;
  std::stop_callback<std::function<void()>> cancel_on_stop_;
};

// Gives `on_message` each message of a stream, and returns the first failure of either.
template <template <typename> typename Reader, typename Message, typename OnMessage>
absl::Status ReadToEnd(const Connection& connection, CallContext& context, Reader<Message>& reader,
                       const OnMessage& on_message) {
  absl::Status status;
  Message message;
  while (status.ok() && reader.Read(&message)) status = on_message(message);
  if (!status.ok()) context.get()->TryCancel();
  status.Update(connection.Explain(reader.Finish()));
  return status;
}

}  // namespace darkforest
