#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "client/sdk/endpoint.hpp"
#include "client/seed/seeds.hpp"
#include "project/apply/steps.hpp"
#include "project/project.hpp"
#include "project/tables/declared_table.hpp"

namespace freshet::project {

enum class Verdict { Unchanged, Create, Update, Replace };

// What applying a declaration means for one table or Kinesis stream.
struct TableChange {
  Verdict verdict = Verdict::Unchanged;
  // What an update does, or why the table must be replaced.
  std::string details;
  // What will not be as declared.
  std::vector<std::string> warnings;
  // The table's name, or "kinesis:" and the stream's.
  std::string name;
};

TableChange update_by(const std::vector<Step>& steps);

// Brings a server's tables into line with their declarations. Tables that are not declared are left
// alone. Every method throws as ApiClient does.
class Deployment {
 public:
  // The project must outlive it.
  Deployment(const Project& project, client::Endpoint server, bool may_replace,
             std::stop_token stop);

  // Finds what must change, and tries all of it on `scratch`, an empty server that is then thrown
  // away. So DynamoDB's rules are checked before anything changes, yet are written only once. Gives
  // a change for each table, and then for each Kinesis stream. Throws TemplateError for a table
  // that breaks a rule, or that would have to be replaced without leave.
  std::vector<TableChange> rehearse(const client::Endpoint& scratch) const;

  // Makes the changes, and returns once every table and index is active. It writes no seeds, but
  // marks each new table that is to have some.
  void perform(const client::Seeds& seeds) const;

 private:
  const Project& project_;
  client::Endpoint server_;
  bool may_replace_;
  std::stop_token stop_;
};

}  // namespace freshet::project
