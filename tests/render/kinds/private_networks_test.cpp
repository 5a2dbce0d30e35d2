#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "render/base/text.hpp"
#include "tests/support/dependant.hpp"

namespace stackvend::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using namespace std::chrono_literals;

const std::string kPdc = "GrafanaPDC", kNetwork = "PrivateDataSourceConnectNetwork/example-pdc-pdc-5a2e5fd9";

struct Tunnelled : Shop {
  Tunnelled() {
    policy("{pdcProfiles: [{name: standard, region: prod-eu-west-0}]}");
    ask(kPdc, name, R"({profile: standard, networks: [{name: primary}], token: {expiresAfter: 168h},
        datasources: [{name: Private metrics, type: prometheus, network: primary, url: "https://a.invalid"}]})");
  }

  static std::string token(int window) {
    return std::format("PrivateDataSourceConnectNetworkToken/example-pdc-pdc-5a2e5fd9-token-{}", window);
  }
  // By window, the hours from the start to each published token's expiry.
  std::map<int, int> expiries() const {
    std::map<int, int> hours;
    for (int window = 0; window < 12; ++window)
      if (const auto expiry = parse_time(text_at(manifest(token(window)), "/spec/forProvider/expiresAt")))
        hours[window] = static_cast<int>((*expiry - start) / 1h);
    return hours;
  }
  void at(std::chrono::hours later) {
    now = start + later;
    settle();
  }

  const std::string name = "example-pdc";
  Time start = now;
};

using Expiries = std::map<int, int>;

TEST_CASE_METHOD(Tunnelled, "D9, D10: a token comes each half lifetime, and the one before stays until it expires") {
  CHECK(growth(name) == Counts{1, 3});
  CHECK(for_provider("DataSource/example-pdc-datasource-cfbdb46d")["privateDataSourceConnectNetworkId"] ==
        cluster.live(kNetwork)["status"]["atProvider"]["pdcNetworkId"]);
  CHECK(expiries() == Expiries{{0, 168}});
  CHECK(last.wake_at == start + 84h);
  at(84h);
  CHECK(expiries() == Expiries{{0, 168}, {1, 252}});
  CHECK(shown(name)["networks"][0]["secret"] == "example-pdc-pdc-5a2e5fd9-token-1");
  CHECK(std::ranges::count(status(name).children, true, &ChildStatus::is_token) == 1);
  at(168h);
  CHECK(expiries() == Expiries{{1, 252}, {2, 336}});
  CHECK(status(name).left_behind.empty());
  at(1h);
  CHECK(expiries() == Expiries{{1, 252}, {2, 336}});
  at(500h);
  CHECK(expiries() == Expiries{{5, 588}});
  CHECK(status(name).phase == Phase::Ready);
}

TEST_CASE_METHOD(Tunnelled, "tokens that something else made are continued") {
  settle();
  at(90h);
  cluster.edit(kNetwork, [&](Json& live) { live["metadata"]["creationTimestamp"] = format_time(start + 10h); });
  output = MemoryTree();
  cache = std::make_unique<Cache>();
  publish();
  CHECK(expiries().at(1) == 252);
}

TEST_CASE_METHOD(Tunnelled,
                 "D11: renewal needs no Ready stack and no end of a freeze, and a refusal gives the expiry") {
  settle();
  SECTION("not Ready") {
    cluster.set_condition("Stack/shop", "Ready", "False");
    at(84h);
    CHECK(expiries().size() == 2);
  }
  SECTION("frozen") {
    policy("{freeze: {reason: Launch}}");
    at(84h);
    at(168h);
    CHECK(expiries() == Expiries{{1, 252}, {2, 336}});
  }
  SECTION("armed") {
    authorize("shop");
    stack("shop", "{baselineDashboards: {enabled: false}, lifecycle: {externalResources: Delete}}");
    at(84h);
    CHECK(expiries().size() == 1);
  }
  SECTION("a lower ceiling") {
    CHECK(errors_of(kPdc, name, "{token: {expiresAfter: 48h}}") == Strings{"Immutable spec.token.expiresAfter"});
    policy("{maximumTokenLifetime: 48h}");
    at(100h);
    CHECK_THAT(status(name).message, ContainsSubstring("expires at " + format_time(start + 168h)));
    ask(kPdc, name, "{token: {expiresAfter: 48h}}");
    at(100h);
    CHECK(expiries() == Expiries{{0, 168}, {1, 148}});
    at(124h);
    CHECK(expiries() == Expiries{{1, 148}, {2, 172}});
  }
}

TEST_CASE_METHOD(Tunnelled, "a token that was lost with its cluster is followed at once") {
  settle();
  const std::string id = external_name(kNetwork);
  cluster = Cluster();
  settings.rebind = true;
  pass();
  settings.rebind = false;
  at(10h);
  CHECK(expiries() == Expiries{{1, 178}});
  CHECK(external_name(kNetwork) == id);
}

TEST_CASE_METHOD(Tunnelled, "D9, D12: a network request is checked") {
  CHECK(errors_of(kPdc, name, "{token: {expiresAfter: 59m}}") == Strings{"InvalidValue spec.token.expiresAfter"});
  CHECK(warnings_of(kPdc, name, "{token: {expiresAfter: 4h}}") ==
        Strings{"ShortRotationWindow spec.token.expiresAfter"});
  const std::string other = "{profile: standard, token: {expiresAfter: 24h}, networks: [{name: ";
  CHECK(errors_of(kPdc, "a.b", other + "c}]}") == Strings{"InvalidValue metadata.name"});
  CHECK(errors_of(kPdc, "shop", other + "fleet-management}]}") == Strings{"AlreadyOwned metadata.name"});
  settle();
  CHECK(errors_of(kPdc, "example", other + "pdc-primary}]}") == Strings{"AlreadyOwned metadata.name"});
  CHECK(errors_of(kPdc, name, "{networks: [{name: primary}, {name: b}]}") == Strings{"Immutable spec.networks"});
  CHECK(warnings_of(kPdc, name, "{datasources: [{name: Private metrics, type: a, network: primary}]}") ==
        Strings{"UnsetIgnored spec.datasources[0]"});
  policy("{pdcProfiles: [{name: standard, region: prod-us-east-0}]}");
  CHECK(errors_of(kPdc, name, "{}") == Strings{"RegionMismatch spec.profile"});
}

}  // namespace
}  // namespace stackvend::test
