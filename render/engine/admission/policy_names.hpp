#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "render/engine/admission/tenancy.hpp"
#include "render/engine/pass.hpp"

namespace stackvend {

// The entries of a policy that name something. One with a slip in that name does nothing, so it gets a warning.
class PolicyNames {
 public:
  struct Entry {
    enum class Names { Token, Request, Namespace, Directory } names = Names::Token;
    std::string namespace_;
    std::string name;
    std::string field;
    Location where;
    Json as_written;
  };
  using Matches = std::vector<std::size_t>;  // among the entries

  explicit PolicyNames(const Policy& policy);

  const std::vector<Entry>& entries() const { return entries_; }

  // Each adds the entries that name it.
  void match(const Folder& folder, Matches& matches) const;
  void match_namespace(const std::string& name, Matches& matches) const;
  // Returns warnings about those that name one of its tokens, and cannot act on it.
  Diagnostics match(const Record& record, bool has_ledger, Matches& matches) const;

  // Once every group has been matched.
  Diagnostics warnings(const std::set<std::size_t>& matched, const StackCounts& stacks, const PassInput& input) const;

 private:
  void note_tokens();
  void note_requests(const PolicySection& section);
  void note_owners();
  void check_usages();
  void add(Entry entry);
  void warn(Location where, std::string field, std::string message, std::string remedy);

  const Policy& policy_;
  std::vector<Entry> entries_;
  // By namespace and name; for a token, that of its first generation.
  std::multimap<std::pair<std::string, std::string>, std::size_t> index_;
  Diagnostics warnings_;  // those that the policy alone shows
};

}  // namespace stackvend
