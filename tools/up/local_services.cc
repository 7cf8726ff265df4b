#include "tools/up/local_services.h"

#include <cstdint>
#include <limits>

#include "common/base/status.h"
#include "common/system/host_port.h"

namespace darkforest {
namespace {

// An address with no port, or with port 0, stays as it is.
absl::Status MovePort(std::string& address, int step) {
  DF_ASSIGN_OR_RETURN(HostPort place, HostPort::Parse(address, 0));
  if (place.port == 0) return absl::OkStatus();
  if (place.port + step > std::numeric_limits<uint16_t>::max()) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address", "port ", place.port,
                   " leaves no room for the two after it; choose a lower one");
  }
  place.port += step;
  address = place.ToString();
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LocalServices> LocalServices::Start(RegistryServerOptions options) {
  // The web page calls from here for all of its viewers, and says for whom.
  options.listen.trusted_proxies.emplace_back("127.0.0.1");
  DF_ASSIGN_OR_RETURN(const ListenOptions next_port, OnLaterPort(options.listen, 1));
  options.local_port = true;
  LocalServices services;
  DF_ASSIGN_OR_RETURN(services.registry_, RegistryServer::Start(options));
  DF_ASSIGN_OR_RETURN(services.match_,
                      MatchServer::Start({.listen = next_port,
                                          .registry = services.registry_->local_address(),
                                          .host_token = options.host_token,
                                          .registry_is_plaintext = true,
                                          .local_port = true}));
  return services;
}

absl::StatusOr<RegistryClient> LocalServices::Connect(ClientOptions options) const {
  options.shortcuts = {{registry_address(), registry_->local_address()},
                       {match_address(), match_->local_address()}};
  return RegistryClient::Connect(registry_address(), std::move(options));
}

absl::StatusOr<ListenOptions> OnLaterPort(ListenOptions options, int step) {
  DF_RETURN_IF_ERROR(MovePort(options.listen, step));
  if (!options.advertise.empty()) DF_RETURN_IF_ERROR(MovePort(options.advertise, step));
  options.ops_listen.clear();
  return options;
}

}  // namespace darkforest
