#pragma once

#include <optional>
#include <string>

#include "expression/tree.hpp"

namespace freshet::expression {

// Something that is wrong with a tree whatever the item, in AWS's words: the number or types of
// operands, too many operators, or paths that overlap.
using Flaw = std::optional<std::string>;

// Each returns the tree's first flaw, or nullopt. Only a tree without a flaw may be evaluated.
Flaw flaw_of(const Condition& condition);
Flaw flaw_of(const Update& update);
Flaw flaw_of(const Projection& projection);

}  // namespace freshet::expression
