#include "render/engine/incremental/sample.hpp"

#include "render/base/narrowed_tree.hpp"
#include "render/input/source/source.hpp"

namespace stackvend {

std::optional<Sample> sample_of(const Tree& source, const RenderSettings& settings, Time now,
                                const std::stop_token& stop) {
  constexpr std::size_t kSampled = 100;
  Diagnostics ignored;
  const std::optional<Entry> enabled = find_enabled(source, ignored);
  const std::vector<Entry> all = enabled ? source.list(*enabled) : std::vector<Entry>();
  if (all.size() < 3 * kSampled) return std::nullopt;

  std::set<std::string> some;
  for (std::size_t taken = 0; taken < kSampled; ++taken)
    some.insert("enabled/" + all[taken * all.size() / kSampled].name);
  const PassResult result = run_pass({.source = NarrowedTree(source, "enabled", some),
                                      .settings = settings,
                                      .observed = Observation(),
                                      .now = now,
                                      .stop = stop});
  return Sample{all.size(), result.types_in_use};
}

}  // namespace stackvend
