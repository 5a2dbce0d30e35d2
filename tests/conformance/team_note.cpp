// A kind that exists only here, and all that adding one takes. docs/contributing.md walks through it.
#include "render/kit/roles.hpp"
#include "render/provider/managed.hpp"

namespace stackvend {
namespace {

// The row. That of a released kind goes into render/provider/types.hpp.
const struct Annotation : OutsideType {
  Fact written_at = reported("time", "2030-01-01T00:00:00Z");
} kAnnotation{{"oss", "Annotation", "annotations"}};

struct TeamNote {
  std::string team;
  std::string text;
  std::vector<std::string> tags;

  void render(Rendering& out) const {
    out.claim(in_stack("the note of team " + team, out));
    const Child note{"note", &kAnnotation, out.name() + "-note"};
    out.want(note, out.require_references(), [&] { return managed(out.stack(), {{"text", text}, {"tags", tags}}); });
    if (const auto time = out.look(note).fact(kAnnotation.written_at)) out.show("writtenAt") = *time;
  }
};

}  // namespace

Kind team_note_kind() {
  using namespace field;
  return {.name = "GrafanaTeamNote",
          .spec = object("spec", "An annotation that announces a team, once that team exists.",
                         {stack_ref(),
                          object_name("team", "The team's request.")
                              .required()
                              .immutable()
                              .refers_to("GrafanaTeamAccess")
                              .into(&TeamNote::team),
                          nonblank("text", "What it says.").required().into(&TeamNote::text),
                          list("tags", "To find it by.", nonempty()).into(&TeamNote::tags)}),
          .admit = [](const Admission& in) -> Renderer { return in.spec.as<TeamNote>(); }};
}

}  // namespace stackvend
