#include "common/http/own_certificate.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/strings/escaping.h"
#include "absl/time/clock.h"
#include "common/base/check.h"
#include "common/base/hash.h"
#include "common/base/status.h"
#include "common/system/files.h"
#include "common/system/ip_address.h"

namespace darkforest::http {
namespace {

using X509Pointer = std::unique_ptr<X509, decltype(&X509_free)>;
using BioPointer = std::unique_ptr<BIO, decltype(&BIO_free)>;

// Players would all have to fetch a new one.
constexpr int kDaysValid = 3650;

std::string Written(absl::FunctionRef<int(BIO*)> write) {
  const BioPointer bio(BIO_new(BIO_s_mem()), BIO_free);
  DF_CHECK(write(bio.get()) == 1);
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &data);
  return {data, size};
}

// Null unless `pem` is a certificate for `host`.
X509Pointer ParseIfFor(const std::string& pem, const std::string& host) {
  const BioPointer bio(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  X509Pointer cert(PEM_read_bio_X509(bio.get(), nullptr, nullptr, nullptr), X509_free);
  if (cert && X509_check_ip_asc(cert.get(), host.c_str(), 0) != 1 &&
      X509_check_host(cert.get(), host.data(), host.size(), 0, nullptr) != 1) {
    cert.reset();
  }
  return cert;
}

void AddExtension(X509* cert, int kind, const std::string& value) {
  X509_EXTENSION* extension = X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str());
  DF_CHECK(extension != nullptr && X509_add_ext(cert, extension, -1) == 1);
  X509_EXTENSION_free(extension);
}

X509Pointer SelfSigned(EVP_PKEY* key, const std::string& host) {
  X509Pointer cert(X509_new(), X509_free);
  X509_set_version(cert.get(), X509_VERSION_3);
  // Firefox refuses a second certificate with the same issuer and number.
  ASN1_INTEGER_set_int64(X509_get_serialNumber(cert.get()), absl::GetCurrentTimeNanos());
  // A player's clock may be behind.
  X509_time_adj_ex(X509_getm_notBefore(cert.get()), -1, 0, nullptr);
  X509_time_adj_ex(X509_getm_notAfter(cert.get()), kDaysValid, 0, nullptr);
  X509_NAME* name = X509_get_subject_name(cert.get());
  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("darkforest"), -1, -1, 0);
  X509_set_issuer_name(cert.get(), name);
  X509_set_pubkey(cert.get(), key);
  AddExtension(cert.get(), NID_basic_constraints, "critical,CA:FALSE");
  AddExtension(cert.get(), NID_ext_key_usage, "serverAuth");
  AddExtension(cert.get(), NID_subject_alt_name,
               absl::StrCat(IpAddress::Parse(host) ? "IP:" : "DNS:", host, ",IP:127.0.0.1"));
  DF_CHECK(X509_sign(cert.get(), key, EVP_sha256()) > 0);
  return cert;
}

// The certificate is written last, so one that is there has its key.
absl::Status WriteNewPair(const OwnCertificate& own, const std::string& host) {
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  std::error_code missing;
  std::filesystem::remove(own.cert_file, missing);
  std::filesystem::remove(own.key_file, missing);
  DF_RETURN_IF_ERROR(CreateSecretFile(own.key_file, Written([&](BIO* bio) {
                                        return PEM_write_bio_PrivateKey(
                                            bio, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
                                      })));
  const X509Pointer cert = SelfSigned(key.get(), host);
  return WriteFile(own.cert_file,
                   Written([&](BIO* bio) { return PEM_write_bio_X509(bio, cert.get()); }));
}

}  // namespace

absl::StatusOr<OwnCertificate> OwnCertificate::ReadOrMake(const std::filesystem::path& folder,
                                                          const std::string& host) {
  OwnCertificate own{.cert_file = folder / "lan.pem", .key_file = folder / "lan.key"};
  if (!ParseIfFor(ReadFile(own.cert_file).value_or(""), host)) {
    DF_RETURN_IF_ERROR(WriteNewPair(own, host));
  }
  DF_ASSIGN_OR_RETURN(own.pem, ReadFile(own.cert_file));
  const X509Pointer cert = ParseIfFor(own.pem, host);
  if (!cert) {
    return Refusal(absl::StatusCode::kInvalidArgument, "invalid_address",
                   "no certificate can be made for ", host, "; give an IP address or a plain name");
  }
  const std::string key =
      Written([&](BIO* bio) { return i2d_PUBKEY_bio(bio, X509_get0_pubkey(cert.get())); });
  own.pin = "sha256//" + absl::Base64Escape(AsView(Sha256({key})));
  return own;
}

}  // namespace darkforest::http
