#pragma once

#include <functional>
#include <memory>

#include "services/registry/log/store.h"
#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

// The store in SQL that runs on both databases. `clock`, unless null, replaces the database's.
std::unique_ptr<Store> NewSqlStore(std::unique_ptr<SqlConnection> sql,
                                   std::function<absl::Time()> clock);

}  // namespace darkforest::registry
