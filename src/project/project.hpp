#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/ids.hpp"
#include "project/tables/declared_table.hpp"
#include "project/template/options.hpp"
#include "project/template/stack.hpp"

namespace freshet::project {

class Workspace;

// The template in a project's folder: template.yaml, .yml or .json, serverless.yml, .yaml or .json,
// or cdk.out, whichever comes first. Nullopt if it has none.
std::optional<std::filesystem::path> find_template(const std::filesystem::path& folder);

// What some templates declare. To see a change to their files, make another.
class Project {
 public:
  // Reads the templates and works out their tables. It runs none of their code, and calls no
  // server. Throws TemplateError.
  explicit Project(const TemplateOptions& options);
  // Stacks and values stay where they are.
  Project(Project&&) noexcept;
  Project& operator=(Project&&) noexcept;
  ~Project();

  // The account and region that the tables belong in.
  const Namespace& owner() const;
  // Nested stacks included, each after its parent.
  const std::vector<const Stack*>& stacks() const { return stacks_; }
  // No two have the same name.
  const std::vector<DeclaredTable>& tables() const { return tables_; }
  const std::vector<DeclaredStream>& kinesis_streams() const { return kinesis_streams_; }

  // What was passed over or cannot be honoured, a line each. Nothing has printed them.
  const std::vector<std::string>& warnings() const;
  // Every file that has been read or looked for so far. Reading a Value may add to them.
  std::vector<std::filesystem::path> files() const;

 private:
  std::unique_ptr<Workspace> workspace_;
  std::vector<const Stack*> stacks_;
  std::vector<DeclaredTable> tables_;
  std::vector<DeclaredStream> kinesis_streams_;
};

}  // namespace freshet::project
