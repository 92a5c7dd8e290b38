#pragma once

#include <string_view>
#include <vector>

#include "expression/tree.hpp"
#include "model/stored_item.hpp"

// Evaluates trees against an item. Each tree must have passed the checks that the parsers make. For
// an item that does not exist, pass an empty one.
namespace freshet::expression {

// Whether the item meets the condition. A missing attribute or a mismatch of types is no error: it
// fails every comparison but <>.
bool matches(const Condition& condition, const Item& item);
// The same, but it parses only the values that decide the answer.
bool matches(const Condition& condition, const StoredItem& item);

// The paths that the condition reads, with any repeats. They point into the condition.
std::vector<const Path*> paths_of(const Condition& condition);

// The top-level attribute of each of those paths. They point into the condition.
std::vector<std::string_view> attributes_of(const Condition& condition);

// Returns the item after the update. Every operand reads `before`, whatever the actions' order.
// Throws ValidationException if an operand is missing or of the wrong type, if a path leads
// nowhere, or if the result is too large or too deep.
Item apply(const Update& update, const Item& before);

// Whether the update creates an item that does not exist. All do, but for those that only remove.
bool creates_item(const Update& update);

// The paths that the update writes, which are what UPDATED_OLD and UPDATED_NEW return.
Projection targets_of(const Update& update);

// The parts of the item that the projection names, still nested. Paths that lead nowhere are left
// out, and the elements chosen from a list close up.
Item project(const Projection& projection, const Item& item);

// The value at the path, or null if the path leads nowhere.
const Value* value_at(const Item& item, const Path& path);

// The list or map that the path's last step looks into, whether or not it has that element. Returns
// null if there is no such container, or if the path is a top-level attribute.
const Value* container_of(const Item& item, const Path& path);
Value* container_of(Item& item, const Path& path);

}  // namespace freshet::expression
