#pragma once

#include <string>
#include <vector>

#include "common/http/server.h"

// Serves the files that are compiled into the program.
namespace darkforest::web {

// The file at the request's path, "not modified" if the browser has it, or "not found".
http::Response FileResponse(const http::Request& request);

// The source files on offer to bots' authors, as paths below /downloads/.
std::vector<std::string> Downloads();

}  // namespace darkforest::web
