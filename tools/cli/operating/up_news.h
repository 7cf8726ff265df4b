#pragma once

#include <string>

#include "darkforest/v1/up.pb.h"

namespace darkforest::cli {

// What `darkforest up` prints for one piece of news; empty if it is not worth a line.
std::string FormatNews(const v1::UpNews& news);

}  // namespace darkforest::cli
