#pragma once

#include "project/tables/declared_table.hpp"

namespace freshet::project {

// Puts a Table, a GlobalTable or a SimpleTable in the API's terms, and warns of each property that
// is left out. Throws TemplateError if the table's name, keys, indexes, stream or TTL are unknown.
// DynamoDB's own rules are not checked here.
DeclaredTable read_table(const Resource& resource, Scope& scope);

// Adds the replica that CDK's Custom::DynamoDBReplica stands for to its table, or else warns.
void read_custom_replica(const Resource& resource, Scope& scope,
                         std::vector<DeclaredTable>& tables);

}  // namespace freshet::project
