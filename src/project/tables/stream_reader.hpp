#pragma once

#include "project/tables/declared_table.hpp"
#include "project/template/scope.hpp"

namespace freshet::project {

// Reads an AWS::Kinesis::Stream. If that needs a value which is unknown, it warns and gives
// nullopt, since the tables can do without it.
std::optional<DeclaredStream> read_kinesis_stream(const Resource& resource, Scope& scope);

}  // namespace freshet::project
