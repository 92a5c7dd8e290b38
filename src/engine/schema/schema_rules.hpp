#pragma once

#include <vector>

#include "engine/schema/table_request.hpp"

// The part of the table rules that concerns keys, indexes and attribute definitions.
namespace freshet::engine {

KeySchema new_table_key(const std::vector<KeyElement>&, const std::vector<KeyAttribute>& defined);

// All but its capacity.
IndexSpec new_index(const IndexRequest&, const KeySchema& table_key,
                    const std::vector<KeyAttribute>& defined);

void check_index_counts(std::size_t local, std::size_t global);
// Their names, their number and how many attributes they project.
void check_indexes_together(const TableSpec&);
void check_definitions_are_used(const TableSpec&);

// Makes the definitions exactly the attributes that keys use, after an index has come or gone.
void redefine_attributes(TableSpec&);

}  // namespace freshet::engine
