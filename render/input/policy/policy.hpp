#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "render/input/fields/field.hpp"
#include "render/input/fields/findings.hpp"
#include "render/input/source/files.hpp"

namespace stackvend {

// One key under the policy's `spec`, and how its values from several documents are put together.
struct PolicySection {
  enum class Shape {
    Single,        // maps unite; anything else must be equal wherever it is given
    NamedList,     // `field` is a list with a unique key, and each element is an entry
    Map,           // `field` is a map, and each member is an entry
    ListOrMap,     // a NamedList that may also be written as a map from name to entry
    Concatenated,  // `field` is a list, and the lists are joined
  };

  Shape shape = Shape::Single;
  Field field;
  // A name that one list repeats normally makes its entry invalid. With this, the first wins, with a warning.
  bool first_wins = false;

  bool is_map_by_usage = false;
  std::any (*decode)(const Field&, const Json&) = nullptr;

  const std::string& key() const { return field.name; }
  bool is_by_usage() const { return is_map_by_usage || field.unique_key == "usage"; }
};

// A section whose value, or each of whose entries, decodes to a T.
template <class T>
struct Section : PolicySection {
  explicit Section(PolicySection section) : PolicySection(std::move(section)) {
    decode = [](const Field& of, const Json& json) { return std::any(of.decode<T>(json)); };
  }
};

template <class T>
struct PolicyEntry {
  const std::string& name;
  const T& value;  // holds stand-ins where it has faults
  const Location& where;
  const Diagnostics& faults;
};

inline constexpr const char* kPolicyRejected = "ProviderRejectsPolicy";

// The merged platform policy. A fault in one entry refuses only the requests that depend on that entry.
class Policy {
 public:
  struct Value {
    Json json;
    Location where;
    Diagnostics faults;
    Diagnostics doubts;  // warnings of what the provider would reject
    std::any decoded;    // empty if it is not given
    Node written;        // to find the line of a part
  };
  struct Contents {
    Value whole;  // the value of a Single or Concatenated section; for the others, only faults of the list itself
    std::map<std::string, Value> entries;
    Diagnostics nameless;  // faults of entries whose name cannot be read, which could be any that is not found
  };

  Policy(const Folder& platform, const std::string& api_group, const std::vector<const PolicySection*>& sections);

  // Makes it unusable for this cause. `kept` can still be read, so that nothing is disarmed without need.
  void distrust(Diagnostic cause, const PolicySection& kept);

  // False if it is missing or cannot be parsed or merged.
  bool usable() const { return usable_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  // Where a section is given, or else where it could be added.
  Location place_of(const PolicySection& section) const;

  // The look-ups give nothing if the value is absent or invalid. An invalid one also refuses the request, with an
  // error on its `field`.
  template <class T>
  std::optional<T> value(const Section<T>& section, Findings& findings, const std::string& field) const {
    return decoded(section, whole(section, findings, field));
  }
  template <class T>
  std::optional<T> entry(const Section<T>& section, const std::string& name, Findings& findings,
                         const std::string& field) const {
    return decoded(section, named(section, name, findings, field, false));
  }
  // As `entry`, but one that is absent refuses the request too.
  template <class T>
  std::optional<T> required_entry(const Section<T>& section, const std::string& name, Findings& findings,
                                  const std::string& field) const {
    return decoded(section, named(section, name, findings, field, true));
  }

  // These report nothing.
  template <class T>
  std::optional<T> valid_value(const Section<T>& section) const {
    const Value& found = contents(section).whole;
    return decoded(section, found.faults.empty() ? &found : nullptr);
  }
  // This has the invalid ones too.
  template <class T>
  std::vector<PolicyEntry<T>> all_entries(const Section<T>& section) const {
    std::vector<PolicyEntry<T>> all;
    for (const auto& [name, found] : contents(section).entries)
      all.push_back({name, std::any_cast<const T&>(found.decoded), found.where, found.faults});
    return all;
  }

  const Contents& contents(const PolicySection& section) const;
  // Whether any profile refers to a Secret of this name.
  bool names_secret(const std::string& name) const { return secrets_.contains(name); }

 private:
  template <class T>
  static std::optional<T> decoded(const Section<T>& /*section*/, const Value* found) {
    if (!found || !found->decoded.has_value()) return std::nullopt;
    return std::any_cast<const T&>(found->decoded);
  }
  const Value* whole(const PolicySection& section, Findings& findings, const std::string& field) const;
  const Value* named(const PolicySection& section, const std::string& name, Findings& findings,
                     const std::string& field, bool required) const;

  std::map<std::string, Contents> sections_;
  std::set<std::string> secrets_;
  Location first_spec_{"platform"};
  Diagnostics diagnostics_;
  bool usable_ = true;
};

// Merges and validates one section from the documents that give it. Values that disagree between documents go to
// `conflicts`; faults stay with the value that has them.
Policy::Contents merge_section(const PolicySection& section, const std::vector<const Member*>& given,
                               Diagnostics& conflicts, Diagnostics& warnings);

}  // namespace stackvend
