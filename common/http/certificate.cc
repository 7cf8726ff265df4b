#include "common/http/certificate.h"

#include "common/base/status.h"
#include "common/http/server.h"
#include "common/system/files.h"

namespace darkforest::http {
namespace {

template <typename... Pieces>
absl::Status InvalidTls(const Pieces&... sentence) {
  return Refusal(absl::StatusCode::kInvalidArgument, "invalid_tls", sentence...);
}

}  // namespace

absl::Status Certificate::Refresh() {
  using boost::asio::ssl::context;
  std::error_code reported_by_reading;
  const std::array written_at = {std::filesystem::last_write_time(cert_file_, reported_by_reading),
                                 std::filesystem::last_write_time(key_file_, reported_by_reading)};
  if (context_ && written_at == read_at_) return absl::OkStatus();

  const absl::StatusOr<std::string> cert = ReadFile(cert_file_);
  if (!cert.ok()) return InvalidTls(SentenceOf(cert.status()));
  const absl::StatusOr<std::string> key = ReadFile(key_file_);
  if (!key.ok()) return InvalidTls(SentenceOf(key.status()));

  auto fresh = std::make_shared<context>(context::tls_server);
  SSL_CTX_set_min_proto_version(fresh->native_handle(), TLS1_2_VERSION);
  // OpenSSL would otherwise ask the terminal for an encrypted key's passphrase.
  fresh->set_password_callback([](size_t, context::password_purpose) { return std::string(); });
  boost::system::error_code error;
  if (fresh->use_certificate_chain(boost::asio::buffer(*cert), error)) {
    return InvalidTls(cert_file_, " holds no usable PEM certificate (", error.message(), ")");
  }
  if (fresh->use_private_key(boost::asio::buffer(*key), context::pem, error) ||
      SSL_CTX_check_private_key(fresh->native_handle()) != 1) {
    return InvalidTls(key_file_, " does not hold the unencrypted PEM key of ", cert_file_);
  }
  context_ = std::move(fresh);
  read_at_ = written_at;
  return absl::OkStatus();
}

absl::Status CheckCertificate(const std::string& cert_file, const std::string& key_file) {
  return Certificate(cert_file, key_file).Refresh();
}

}  // namespace darkforest::http
