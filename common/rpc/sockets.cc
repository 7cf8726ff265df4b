#include "common/rpc/sockets.h"

#include <arpa/inet.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>
#include <filesystem>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace darkforest {
namespace {

// `get_name` is getsockname or getpeername.
std::optional<Endpoint> EndOf(int descriptor, decltype(getpeername)* get_name) {
  sockaddr_in6 v6 = {};
  socklen_t size = sizeof(v6);
  if (get_name(descriptor, reinterpret_cast<sockaddr*>(&v6), &size) != 0) return std::nullopt;
  Endpoint end = {.port = ntohs(v6.sin6_port)};
  if (v6.sin6_family == AF_INET6) {
    std::memcpy(end.address.bytes.data(), &v6.sin6_addr, sizeof(v6.sin6_addr));
    return end;
  }
  if (v6.sin6_family != AF_INET) return std::nullopt;
  sockaddr_in v4;
  std::memcpy(&v4, &v6, sizeof(v4));
  // As IPv6 maps it: ::ffff:a.b.c.d.
  end.address.bytes[10] = end.address.bytes[11] = 0xff;
  std::memcpy(&end.address.bytes[12], &v4.sin_addr, sizeof(v4.sin_addr));
  return end;
}

}  // namespace

Endpoint Endpoint::FromGrpcPeer(absl::string_view peer) {
  const size_t start = peer.find(':') + 1;
  const size_t end = peer.rfind(':');
  const std::optional<IpAddress> address = IpAddress::Parse(
      absl::StripSuffix(absl::StripPrefix(peer.substr(start, end - start), "%5B"), "%5D"));
  int port = 0;
  if (!address || !absl::SimpleAtoi(peer.substr(end + 1), &port)) return {};
  return {*address, static_cast<uint16_t>(port)};
}

void AcceptedSocket::Cut() const {
  if (EndOf(descriptor, getpeername) == peer) shutdown(descriptor, SHUT_RDWR);
}

std::vector<AcceptedSocket> SocketsAcceptedOn(uint16_t port) {
  std::vector<AcceptedSocket> sockets;
  std::error_code none_listed;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", none_listed)) {
    int descriptor = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &descriptor)) continue;
    const std::optional<Endpoint> own = EndOf(descriptor, getsockname);
    if (!own || own->port != port) continue;
    const std::optional<Endpoint> peer = EndOf(descriptor, getpeername);
    tcp_info info = {};
    socklen_t size = sizeof(info);
    if (peer && getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
      sockets.push_back({descriptor, *peer, peer->address == own->address,
                         static_cast<int64_t>(info.tcpi_bytes_received)});
    }
  }
  return sockets;
}

}  // namespace darkforest
