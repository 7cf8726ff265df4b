#pragma once

#include <memory>
#include <string>

#include "services/registry/store/sql_connection.h"

namespace darkforest::registry {

// `url` must have passed CheckPostgresUrl.
std::unique_ptr<SqlConnection> ConnectToPostgres(std::string url);

}  // namespace darkforest::registry
