#pragma once

#include "tests/support/world.hpp"

namespace stackvend::test {

// A World whose provider refuses to replace a token in its window, with a secret store and its readers.
struct TokenWorld : World {
  struct Token {
    std::string object;
    Time expiry;
  };

  // Lets `time` pass, runs the controllers and publishes.
  void tick(std::chrono::seconds time, bool argo_syncs = true, bool readers_refresh = true);
  // Ticks 20 minutes at a time until no handover is under way.
  void finish_handovers();
  // Of the last pass, without those that are queued.
  int handovers() const;
  // The paths whose document holds an expired token.
  Strings expired_in_store() const;
  // What uses a token that is not published any more.
  Strings users_of_withdrawn() const;

  std::map<std::string, Token> store;                        // by path
  std::map<std::string, std::map<std::string, Token>> read;  // by ExternalSecret, then path

 private:
  Strings objects(std::string_view kind_suffix) const;
};

}  // namespace stackvend::test
