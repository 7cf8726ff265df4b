#include "common/rpc/gate.h"

#include <deque>
#include <vector>

#include "absl/strings/str_format.h"
#include "common/rpc/log.h"
#include "tests/common/rpc/served.h"

namespace darkforest {
namespace {

struct Attempt {
  v1::Role role = kAnyone;
  std::string token;
  std::string peer = "192.0.2.1";
  std::string forwarded_for;
  RateLimiter* method_limit = nullptr;
};

class GateTest : public testing::Test {
 protected:
  absl::Status Try(const Attempt& attempt, bool stream = false) {
    const std::string authorization = attempt.token.empty() ? "" : "bearer " + attempt.token;
    const auto peer = [&] { return *IpAddress::Parse(attempt.peer); };
    const Gate::Arrival arrival = {authorization, attempt.forwarded_for, peer, now_};
    DF_ASSIGN_OR_RETURN(const Caller caller, gate_.Admit({"Service.Method", attempt.role}, arrival,
                                                         attempt.method_limit));
    if (!stream) return absl::OkStatus();
    Gate::StreamTicket& ticket = tickets_.emplace_back();
    ticket.turn_out = [this, index = tickets_.size() - 1](const absl::Status& status) {
      EXPECT_THAT(status, IsRefusal("too_many_streams", "yet"));
      turned_out_.push_back(index);
    };
    return gate_.OpenStream(caller, arrival, ticket);
  }

  // How many of `attempt` get in, of more than any limit allows.
  int Admitted(const Attempt& attempt) {
    int admitted = 0;
    while (admitted < kUnlimited && Try(attempt).ok()) ++admitted;
    return admitted;
  }

  static std::string TokenOf(int player) { return absl::StrFormat("%064x", player); }

  static constexpr int kUnlimited = limits::kCallBurstPerPeer + 1;
  std::deque<Gate::StreamTicket> tickets_;
  std::vector<size_t> turned_out_;
  absl::Time now_ = absl::FromUnixSeconds(1000);
  RateLimiter registrations_{{"too_many_registrations", limits::kRegistrationBurstPerPeer,
                              limits::kRegistrationRatePerPeer}};
  Gate gate_{
      {*HashToken(kAdminToken), *HashToken(kHostToken), *TrustedProxies::Parse({"10.0.0.0/8"})}};
};

TEST(AccessRuleTest, PermitsOnlyItsRole) {
  const Caller caller = {.rule = {"Service.Method", v1::ROLE_SEQUENCER}};
  EXPECT_THAT(caller.Permit(v1::ROLE_SEQUENCER), IsOk());
  EXPECT_THAT(caller.Permit(v1::ROLE_PLAYER), IsRefusal("wrong_role", "sequencer"));
  EXPECT_THAT(caller.Permit(v1::ROLE_UNSPECIFIED), IsRefusal("unknown_token"));
}

TEST_F(GateTest, KnowsTheAdminAndTheHost) {
  EXPECT_THAT(Try({v1::ROLE_ADMIN, kAdminToken}), IsOk());
  EXPECT_THAT(Try({v1::ROLE_ADMIN, kHostToken}), IsRefusal("wrong_role"));
  EXPECT_THAT(Try({v1::ROLE_ADMIN, kPlayerToken}), IsRefusal("wrong_role"));
  EXPECT_THAT(Try({v1::ROLE_ADMIN, ""}), IsRefusal("missing_token"));
  EXPECT_THAT(Try({v1::ROLE_ADMIN, "abc"}), IsRefusal("invalid_token"));
  EXPECT_THAT(Try({v1::ROLE_PLAYER, kAdminToken}), IsRefusal("wrong_role"));
  EXPECT_EQ(Admitted({v1::ROLE_HOST, kHostToken}), kUnlimited);
}

TEST_F(GateTest, ATokenHasABurstAndThenARate) {
  const Attempt check_in = {v1::ROLE_PLAYER, kPlayerToken};
  EXPECT_EQ(Admitted(check_in), limits::kCallBurstPerToken);
  EXPECT_THAT(Try(check_in), IsRefusal("too_many_calls", "one token"));
  now_ += absl::Seconds(1);
  EXPECT_EQ(Admitted(check_in), limits::kCallRatePerToken);
}

TEST_F(GateTest, ANoisyPeerCannotStopItsNeighboursCheckIns) {
  EXPECT_EQ(Admitted({}), limits::kCallBurstPerPeer);
  EXPECT_THAT(Try({v1::ROLE_PLAYER, kPlayerToken}), IsOk());
}

TEST_F(GateTest, TheOperatorIsToldOnceAMinuteWhenManyPlayersShareAnAddresssLimit) {
  SetUpLog(LogFormat::kText, LogLevel::kWarning);
  const auto logged_after_calls_of = [this](int players) {
    testing::internal::CaptureStderr();
    Admitted({});
    for (int call = 0; call < 100; ++call) Try({.token = TokenOf(call % players)}).IgnoreError();
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(logged_after_calls_of(2), "");
  EXPECT_THAT(logged_after_calls_of(50), testing::HasSubstr("the one address 192.0.2.1"));
  EXPECT_EQ(logged_after_calls_of(50), "");
  now_ += absl::Minutes(1);
  EXPECT_NE(logged_after_calls_of(50), "");
}

TEST_F(GateTest, APeerGainsNothingByMadeUpTokensHeadersOrAddressesInItsPrefix) {
  Admitted({.peer = "2001:db8::1"});
  EXPECT_THAT(Try({.token = kPlayerToken, .peer = "2001:db8::2", .forwarded_for = "192.0.2.7"}),
              IsRefusal("too_many_calls", "one address"));
}

TEST_F(GateTest, ATrustedProxysClientsAreLimitedAndItIsNot) {
  EXPECT_EQ(Admitted({.peer = "10.0.0.1", .forwarded_for = "192.0.2.7, 192.0.2.1, 10.0.0.2"}),
            limits::kCallBurstPerPeer);
  EXPECT_THAT(Try({.peer = "192.0.2.1"}), IsRefusal("too_many_calls"));
  EXPECT_EQ(Admitted({.peer = "10.0.0.1"}), kUnlimited);
}

TEST_F(GateTest, RegistrationsHaveTheirOwnLimit) {
  EXPECT_EQ(Admitted({.method_limit = &registrations_}), limits::kRegistrationBurstPerPeer);
  EXPECT_THAT(Try({.method_limit = &registrations_}), IsRefusal("too_many_registrations"));
  EXPECT_THAT(Try({}), IsOk());
}

TEST_F(GateTest, AClosedStreamMakesRoomForAnother) {
  const Attempt play = {v1::ROLE_PLAYER, kPlayerToken};
  for (int i = 0; i < limits::kStreamsPerToken; ++i) ASSERT_THAT(Try(play, true), IsOk());
  EXPECT_THAT(Try(play, true), IsRefusal("too_many_streams", "one token"));
  gate_.CloseStream(tickets_.front());
  EXPECT_THAT(Try(play, true), IsOk());
}

TEST_F(GateTest, APeersOldestSilentStreamMakesWayWhateverTheirTokens) {
  for (int i = 0; i < limits::kSilentStreamsPerPeer; ++i) {
    ASSERT_THAT(Try({v1::ROLE_PLAYER, TokenOf(i)}, true), IsOk());
  }
  gate_.EndWait(tickets_.front());
  for (int i = 0; i < 3; ++i) EXPECT_THAT(Try({v1::ROLE_PLAYER, kPlayerToken}, true), IsOk());
  EXPECT_THAT(turned_out_, testing::ElementsAre(1, 2));
}

TEST_F(GateTest, APeersPublicStreamsAreLimited) {
  for (int i = 0; i < limits::kPublicStreamsPerPeer; ++i) {
    ASSERT_THAT(Try({kAnyone}, true), IsOk());
  }
  EXPECT_THAT(Try({kAnyone}, true), IsRefusal("too_many_streams", "public"));
}

TEST_F(GateTest, HonestCrowdsTripNothing) {
  const auto join = [this](int player, const std::string& peer, const std::string& forwarded_for) {
    ASSERT_THAT(Try({kAnyone, "", peer, forwarded_for, &registrations_}), IsOk());
    for (const v1::Role call : {kAnyone, kAnyone, kAnyone, v1::ROLE_PLAYER}) {
      ASSERT_THAT(Try({call, TokenOf(player), peer, forwarded_for}), IsOk());
    }
    for (const v1::Role stream : {v1::ROLE_PLAYER, kAnyone, v1::ROLE_PLAYER, kAnyone}) {
      ASSERT_THAT(Try({stream, TokenOf(player), peer, forwarded_for}, true), IsOk());
    }
  };
  for (int player = 0; player < 200; ++player) join(player, "192.0.2.1", "");
  for (int player = 200; player < 5200; ++player) {
    join(player, "10.0.0.1", absl::StrCat("198.18.", player / 256, ".", player % 256));
  }
}

}  // namespace
}  // namespace darkforest
