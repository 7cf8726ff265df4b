#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status_matchers.h"
#include "tests/tools/audit/history.h"

namespace darkforest::audit {
namespace {

TEST(ExportFile, OfAnotherKindOrVersionIsRefusedByName) {
  EXPECT_THAT(Audit(""), IsRefusal("not_an_export"));
  EXPECT_THAT(Audit("name = \"a season file, by mistake\""), IsRefusal("not_an_export"));
  EXPECT_THAT(Audit("darkforest export 3\n"), IsRefusal("export_too_new"));
}

TEST(ExportFile, WithoutEventsOrWithSomethingAfterItsEndIsRefused) {
  EXPECT_THAT(Audit(History().Export()), IsRefusal("wrong_event", "missing"));
  EXPECT_THAT(Audit(HonestHistory().Export() + "x"), IsRefusal("export_altered"));
}

TEST(ExportFile, ThatIsCutOrAlteredAnywhereIsRefused) {
  const std::string whole = HonestHistory().Export();
  for (size_t at = whole.find('\n') + 1; at < whole.size(); at += 7) {
    ASSERT_THAT(Audit(whole.substr(0, at)), IsRefusal("export_cut")) << at;
    std::string altered = whole;
    altered[at] ^= 1;
    ASSERT_FALSE(Audit(altered).ok()) << at;
  }
}

}  // namespace
}  // namespace darkforest::audit
