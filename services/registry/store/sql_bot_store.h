#pragma once

#include <memory>

#include "services/registry/log/bot_store.h"
#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

// `sql` must outlive it.
std::unique_ptr<BotStore> NewSqlBotStore(SqlConnection& sql);

}  // namespace darkforest::registry
