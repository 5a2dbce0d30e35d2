#pragma once

#include <string_view>
#include <vector>

#include "web/call.hpp"

namespace stackvend::web {

enum class Guard { None, Token };

struct Route {
  std::string_view method;
  std::string_view pattern;  // * stands for one segment
  Guard guard;
  Response (*handler)(const Call&);
};

using Routes = std::vector<Route>;

}  // namespace stackvend::web
