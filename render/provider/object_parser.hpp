#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/base/json.hpp"
#include "render/model/observation.hpp"

namespace stackvend {

struct ParsedObject {
  ObjectKey key;
  ObservedObject object;
};

// Cuts one Kubernetes object down to the fields that stackvend uses. Empty if it has no apiVersion, kind or name.
std::optional<ParsedObject> cut_down(const Json& object);

// The functions below do the same to JSON text as they read it, so a whole object is never in memory. They give no
// reason for a failure, because the parser's reason would quote the text.
std::optional<ParsedObject> parse_object(std::string_view text);

struct ListPage {
  std::string kind;
  std::string resource_version;
  std::string continue_token;  // empty on the last page
  std::vector<ParsedObject> items;
};

// Empty unless the text is a whole list and every item can be identified: a dropped item would count as absent.
std::optional<ListPage> parse_list(std::string_view text);

struct WatchEvent {
  enum class Type { Changed, Deleted, Bookmark, Error } type = Type::Error;
  ParsedObject item;             // for Changed and Deleted
  std::string resource_version;  // for all but Error
  int code = 0;                  // for Error: an HTTP status
};

std::optional<WatchEvent> parse_watch_event(std::string_view line);

}  // namespace stackvend
