#pragma once

#include "render/plan/plan.hpp"

namespace stackvend::test {

// Everything that a pass decided, to compare two of them.
Json whole(const PassResult& result);
Json whole(const Plan& plan);

// With STACKVEND_PASS_LOG=FILE, appends the pass and its plan as one line. Two builds that behave alike give the same
// lines, in any order.
void log_pass(PassInput input, const PassResult& result, const Tree* published_source);

}  // namespace stackvend::test
