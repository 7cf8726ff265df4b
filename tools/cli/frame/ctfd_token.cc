#include "tools/cli/frame/ctfd_token.h"

#include "clients/cpp/client_options.h"
#include "common/base/status.h"
#include "common/base/text.h"
#include "common/system/files.h"
#include "tools/cli/frame/output.h"

namespace darkforest::cli {

absl::StatusOr<std::string> FindCtfdToken(const std::string& file,
                                          const v1::SeasonSettings& season) {
  std::string token = FromEnvironment("DARKFOREST_CTFD_TOKEN");
  if (!file.empty()) {
    DF_ASSIGN_OR_RETURN(token, ReadSecretFile(file));
  }
  const std::string site = Printable(season.ctfd_url());
  if (token.empty()) token = AskSecret(absl::StrCat("Your access token for ", site, ":"));
  // Protobuf cannot send bytes that are not UTF-8. They are replaced, and CTFd refuses the token.
  if (!token.empty()) return Printable(token);
  return Refusal(absl::StatusCode::kInvalidArgument, "no_ctfd_token",
                 "this needs your access token for ", site,
                 "; make one in your settings there, and give it with --ctfd-token-file FILE or "
                 "DARKFOREST_CTFD_TOKEN");
}

}  // namespace darkforest::cli
