#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "project/template/stack.hpp"

namespace freshet::project {

class Variables;
class Workspace;

// Where a stack comes from.
struct StackSource {
  std::filesystem::path file;
  // Empty for the default.
  std::string name;
  // Set if CDK bound the stack to one.
  std::string region;
  // What the parent passes to a nested stack.
  Value parameters;
};

// Gives the names in one template their meanings. Nothing is worked out until it is asked for.
class Scope {
 public:
  // Reads the file. Throws TemplateError if it is not a template.
  Scope(Workspace& workspace, const StackSource& source);
  ~Scope();

  Workspace& workspace() const { return workspace_; }
  const Stack& stack() const { return stack_; }
  // Empty unless the template says where it is deployed.
  const std::string& region() const { return region_; }

  // Fills in the stack's name, functions and resources. Call it once the project's region is
  // settled. `parent_condition` is that of the resource which nests this stack.
  void declare(const Value& parent_condition);

  // Works out the node's variables and functions, but not those of its items or members.
  NodePtr resolve(const NodePtr& written);

  // Such as "Mappings". For Serverless it is merged from all that `resources` lists.
  Value section(const std::string& name);
  // The answers of Ref and Fn::GetAtt.
  NodePtr ref(const std::string& name, const Origin& origin);
  NodePtr attribute(const std::string& logical_id, const std::string& name, const Origin& origin);
  // True, false or unknown.
  Value condition(const std::string& name, const Origin& origin);
  // The output that has this export name. Absent if none has.
  Value exported(const std::string& name);
  // The name of the table that this resource declares.
  Value table_name(const std::string& logical_id);
  // The same for a Kinesis stream.
  Value kinesis_name(const std::string& logical_id);

  // The stack that this resource nests. Null if it nests none, or its template is not a local file.
  Scope* nested(const std::string& logical_id);

 private:
  NodePtr pseudo_parameter(const std::string& name, const Origin& origin);
  NodePtr parameter(const std::string& name, const Origin& origin);
  NodePtr table_attribute(const std::string& logical_id, const std::string& name,
                          const Origin& origin);
  NodePtr referring_to(const NodePtr& node, const std::string& logical_id,
                       const std::string& attribute) const;
  std::string type_of(const std::string& logical_id);

  Workspace& workspace_;
  Stack stack_;
  std::string region_;
  Value parent_parameters_;
  // Null for CloudFormation.
  std::unique_ptr<Variables> variables_;
  // The part that is CloudFormation: all of the file, or Serverless's `resources`.
  std::optional<Value> body_;
  std::map<std::string, Value> sections_;
  std::map<std::string, Value> conditions_;
  std::map<std::string, Scope*> nested_;
  // The outputs by their export names, once an import has asked.
  std::optional<std::map<std::string, Value>> exports_;
};

inline constexpr std::string_view kinesis_stream_type = "AWS::Kinesis::Stream";

bool is_table_type(std::string_view type);

}  // namespace freshet::project
