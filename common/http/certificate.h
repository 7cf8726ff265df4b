#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "boost/asio/ssl/context.hpp"

namespace darkforest::http {

// A certificate and its key, as their files last held them.
class Certificate {
 public:
  Certificate(std::string cert_file, std::string key_file)
      : cert_file_(std::move(cert_file)), key_file_(std::move(key_file)) {}

  // Reads the files if they have changed. After a failure, such as between the renewal of one file
  // and the other, the pair read before stays in use.
  absl::Status Refresh();

  // Null until a Refresh has succeeded.
  const std::shared_ptr<boost::asio::ssl::context>& context() const { return context_; }

 private:
  std::string cert_file_;
  std::string key_file_;
  std::array<std::filesystem::file_time_type, 2> read_at_;
  std::shared_ptr<boost::asio::ssl::context> context_;
};

}  // namespace darkforest::http
