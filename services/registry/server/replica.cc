#include "services/registry/server/replica.h"

#include <functional>

#include "common/core/status.h"

namespace darkforest::registry {

Replica::Replica(RpcServer& server, Stores stores, LedgerOptions options)
    : stores_(std::move(stores)),
      read_aside_([this](std::function<void(Store&)> read) {
        DF_RETURN_IF_ERROR(read_thread_.CheckRoom());
        read_thread_.Post([this, read = std::move(read)] { read(*stores_.reads); });
        return absl::OkStatus();
      }),
      feeds_(server.loop(), read_aside_),
      log_monitor_(server, feeds_, "events", tick_thread_),
      tick_monitor_(server, feeds_, "ticks", log_thread_),
      hosting_(*stores_.ticks, tick_monitor_, options.admin_token_hash,
               [this](std::unique_ptr<Call> call) { PostCall(std::move(call)); }),
      ledger_(*stores_.log, log_monitor_, WithReadAside(std::move(options))) {
  ledger_.Poll();
  log_thread_.Start({.work = [this] { ledger_.Work(); }, .poll = [this] { ledger_.Poll(); }});
  tick_thread_.Start({.work = [this] { hosting_.Work(); }, .poll = [this] { hosting_.Poll(); }});
  read_thread_.Start();
}

Replica::~Replica() {
  ctfd_.Stop();
  tick_thread_.Stop();
  log_thread_.Stop();
  read_thread_.Stop();
}

void Replica::Submit(std::unique_ptr<Call> call) {
  const absl::Status room = log_thread_.CheckRoom();
  room.ok() ? PostCall(std::move(call)) : call->Refuse(room);
}

void Replica::PostCall(std::unique_ptr<Call> call) {
  log_thread_.Post([this, call = std::move(call)]() mutable { ledger_.Submit(std::move(call)); });
}

LedgerOptions Replica::WithReadAside(LedgerOptions options) const {
  options.read_aside = read_aside_;
  return options;
}

}  // namespace darkforest::registry
