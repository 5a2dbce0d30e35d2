#include <catch2/catch_test_macros.hpp>

#include "tests/web/fixture.hpp"

// tests/cli/test_webhook.py sends real deliveries, and each host's kind, to the binary.
namespace stackvend::web::testing {

TEST_CASE_METHOD(Fixture, "GitHub's published signature is accepted, and nothing near it") {
  int fetches = 0;
  options.webhook_secret = [] { return "It's a Secret to Everybody"; };
  options.on_webhook = [&] { ++fetches; };
  const std::string digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  const auto deliver = [&](const std::string& signature, const std::string& body) {
    return send("POST", "/webhook", {{"x-hub-signature-256", signature}}, body).status;
  };

  CHECK(deliver("sha256=" + digest, "Hello, World!") == 202);
  CHECK(deliver("sha256=" + digest, "Hello, World!\n") == 401);
  for (const std::string& wrong :
       {digest, "sha256=" + digest + "0", "sha256=" + digest.substr(0, 62), std::string("sha256="), std::string()}) {
    CHECK(deliver(wrong, "Hello, World!") == 401);
  }
  CHECK(get("/webhook").status == 405);
  CHECK(fetches == 1);
}

TEST_CASE_METHOD(Fixture, "without a secret there is no webhook route") {
  CHECK(send("POST", "/webhook", {{"x-gitlab-token", ""}}).status == 404);
}

}  // namespace stackvend::web::testing
