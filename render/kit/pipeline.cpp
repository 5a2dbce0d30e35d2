#include "render/kit/pipeline.hpp"

#include <re2/re2.h>

#include "render/base/text.hpp"

namespace stackvend {

Json pipeline(const std::string& name, const std::string& config_type, const std::string& contents,
              const std::vector<std::string>& matchers) {
  return {{"name", name},         {"configType", config_type}, {"contents", contents},
          {"matchers", matchers}, {"enabled", true},           {"terraformSourceNamespace", "default"}};
}

Complaint check_matcher(const std::string& matcher) {
  if (matches(matcher, R"(^[\s{]*("[^"]+"|[^\s=!~"]+)\s*(=|!=|=~|!~)\s*("(\\.|[^"\\])*"|[^"]*)[\s,}]*$)"))
    return std::nullopt;
  return R"(must be a matcher such as team="payments")";
}

Complaint check_alloy(const std::string& contents) {
  static const RE2 texts_and_comments(R"re("(?:\\.|[^"\\\n])*"|`[^`]*`|//[^\n]*|(?s:/\*.*?\*/))re");
  static const RE2 next_bracket(R"(([\w.]*)\s*([][(){}]))");
  std::string code = contents;
  RE2::GlobalReplace(&code, texts_and_comments, " ");

  struct Open {
    std::string name;
    char closer = 0;
    bool has_output = false;
  };
  std::vector<Open> open;
  std::string name;
  char bracket = 0;
  for (absl::string_view rest = code; RE2::FindAndConsume(&rest, next_bracket, &name, &bracket);) {
    if (const std::size_t sort = std::string_view("{[(").find(bracket); sort != std::string_view::npos) {
      if (!open.empty() && name == "output") open.back().has_output = true;
      open.push_back({name, "}])"[sort]});
      continue;
    }
    if (open.empty() || open.back().closer != bracket)
      return std::string("must not have a stray ") + bracket + " in its contents";
    if (bracket == '}' && !open.back().has_output &&
        matches(open.back().name, R"(^otelcol\.(receiver|processor|connector)\.)"))
      return "must give " + open.back().name + " an output block, without which Alloy cannot load it";
    open.pop_back();
  }
  return open.empty() ? std::nullopt
                      : Complaint(std::string("must have a further ") + open.back().closer + " in its contents");
}

}  // namespace stackvend
