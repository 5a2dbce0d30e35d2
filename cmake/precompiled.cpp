// Gives the precompiled headers a target to belong to.
#include "cmake/precompiled.hpp"
