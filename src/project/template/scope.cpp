#include "project/template/scope.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/ascii.hpp"
#include "model/arn.hpp"
#include "project/template/intrinsics.hpp"
#include "project/template/splicing.hpp"
#include "project/template/text.hpp"
#include "project/template/variables.hpp"
#include "project/template/workspace.hpp"

namespace freshet::project {
namespace {

// Empty unless the value is known text.
std::string text_if_known(const Value& value) {
  return value.kind() == Kind::Text ? value.text() : "";
}

bool is_serverless(const Node& document) {
  return !document.find("Resources") &&
         (document.find("service") || document.find("provider") || document.find("resources"));
}

void check_allowed(const Value& declaration, const std::string& name, const Node& given) {
  const Value allowed = declaration["AllowedValues"];
  if (allowed.kind() != Kind::List) return;
  std::vector<std::string> choices;
  for (const Value& choice : allowed.items()) {
    const std::string text = choice.text();
    // YAML's True is the parameter's "true".
    if (text == given.text || (choice.node()->is_bare && lower_case(text) == given.text)) return;
    choices.push_back(text);
  }
  throw TemplateError(allowed.origin(), fmt::format("--parameter {} must be one of {}, not {:?}",
                                                    name, fmt::join(choices, ", "), given.text));
}

NodePtr comma_separated(const Node& text, Workspace& workspace) {
  std::vector<NodePtr> items;
  for (const std::string_view item : split(text.text, ",")) {
    const Workspace::Step step(workspace, text.origin);
    items.push_back(text_node(text.origin, std::string(trimmed(item))));
  }
  return list_node(text.origin, std::move(items));
}

// CDK names the file in the metadata, since the property has the URL that it will be uploaded to.
Value nested_template(const Value& resource, std::string_view type) {
  if (Value asset = resource["Metadata"]["aws:asset:path"]; asset.kind() == Kind::Text) {
    return asset;
  }
  return resource["Properties"][type == "AWS::CloudFormation::Stack" ? "TemplateURL" : "Location"];
}

}  // namespace

bool is_table_type(std::string_view type) {
  return type == "AWS::DynamoDB::Table" || type == "AWS::DynamoDB::GlobalTable" ||
         type == "AWS::Serverless::SimpleTable";
}

const Resource* Stack::find(std::string_view logical_id) const {
  const auto resource = std::ranges::find(resources, logical_id, &Resource::logical_id);
  return resource == resources.end() ? nullptr : &*resource;
}

Scope::Scope(Workspace& workspace, const StackSource& source)
    : workspace_(workspace),
      stack_{.name = source.name, .file = source.file},
      region_(source.region),
      parent_parameters_(source.parameters) {
  const NodePtr document = workspace.read_document(source.file);
  if (is_serverless(*document)) {
    stack_.dialect = Dialect::Serverless;
    variables_ = std::make_unique<Variables>(*this, document);
  } else if (!document->find("Resources") && !document->find("Fn::Transform")) {
    throw TemplateError({document->origin.file},
                        "this is not a template: it has neither Resources nor a service");
  }
  stack_.root = Value(document, *this, "the template");
  if (!variables_) return;
  variables_->settle_stage();
  stack_.stage = variables_->stage();
  const NodePtr option = workspace.supplied("region", document->origin);
  region_ = option ? option->text : text_if_known(stack_.root["provider"]["region"]);
}

Scope::~Scope() = default;

void Scope::declare(const Value& parent_condition) {
  if (variables_) {
    if (stack_.name.empty()) stack_.name = variables_->stack_name();
    stack_.functions = merged_parts(stack_.root["functions"], *this);
  }
  if (stack_.name.empty()) stack_.name = "local";

  const Value resources = section("Resources");
  if (resources.unknown()) {
    workspace_.pass_over(*resources.unknown());
    return;
  }
  for (const std::string& logical_id : resources.names()) {
    Resource resource{logical_id, type_of(logical_id), resources[logical_id]};
    if (const Value type = resource.body["Type"]; type.unknown()) {
      workspace_.pass_over(*type.unknown());
    }
    if (resource.type.empty()) continue;

    resource.condition = resource.body["Condition"];
    if (resource.condition.kind() == Kind::Text) {
      resource.condition = condition(resource.condition.text(), resource.condition.origin());
      if (!resource.condition.unknown() && resource.condition.boolean() == false) {
        stack_.switched_off.push_back(resource.logical_id);
        continue;
      }
    }
    if (parent_condition.unknown()) resource.condition = parent_condition;
    stack_.resources.push_back(std::move(resource));
  }
}

NodePtr Scope::resolve(const NodePtr& written) {
  const Workspace::Step step(workspace_, written->origin);
  NodePtr node = written;
  if (variables_) {
    // The plugin serverless-pseudo-parameters writes them as #{AWS::Region}.
    node = substituted(
        variables_->expand(written), {"#{AWS::", "}"}, workspace_,
        [&](const std::string& name) { return pseudo_parameter("AWS::" + name, written->origin); });
  }
  try {
    const NodePtr result = is_call(*node) ? call_function(*node, *this) : spliced(node, *this);
    return with_dynamic_references(result, workspace_);
  } catch (const ValueError& error) {
    return unknown_node(error.unknown());
  }
}

Value Scope::section(const std::string& name) {
  if (const auto known = sections_.find(name); known != sections_.end()) return known->second;
  if (!body_) body_ = variables_ ? merged_parts(stack_.root["resources"], *this) : stack_.root;
  Value section = merged_parts((*body_)[name], *this);
  if (variables_ && name == "Resources") section = merged(section, (*body_)["extensions"], *this);
  return sections_[name] = section;
}

NodePtr Scope::ref(const std::string& name, const Origin& origin) {
  if (name.starts_with("AWS::")) return pseudo_parameter(name, origin);
  if (section("Parameters").node()->find(name)) return parameter(name, origin);
  const std::string type = type_of(name);
  if (is_table_type(type)) return referring_to(table_name(name).node(), name, "");
  if (type == kinesis_stream_type && !workspace_.supplied(name, origin)) {
    return referring_to(kinesis_name(name).node(), name, "");
  }
  const std::string cause = type.empty() ? "the template declares no " + name
                                         : fmt::format("only AWS knows the Ref of {}", name);
  return referring_to(workspace_.supplied_or({name, cause, origin}), name, "");
}

NodePtr Scope::attribute(const std::string& logical_id, const std::string& name,
                         const Origin& origin) {
  if (is_table_type(type_of(logical_id)) && (name == "Arn" || name == "StreamArn")) {
    return referring_to(table_attribute(logical_id, name, origin), logical_id, name);
  }
  constexpr std::string_view outputs = "Outputs.";
  if (Scope* child = name.starts_with(outputs) ? nested(logical_id) : nullptr) {
    const Value output = child->section("Outputs")[name.substr(outputs.size())]["Value"];
    if (output) return output.node();
  }
  const std::string whole = fmt::format("{}.{}", logical_id, name);
  if (type_of(logical_id) == kinesis_stream_type && name == "Arn" &&
      !workspace_.supplied(whole, origin)) {
    Concatenation arn(workspace_, origin);
    arn.add(KinesisArn{workspace_.owner(), ""}.text());
    arn.add(kinesis_name(logical_id).node());
    return referring_to(arn.result(), logical_id, name);
  }
  return referring_to(workspace_.supplied_or({whole, "only AWS knows " + whole, origin}),
                      logical_id, name);
}

Value Scope::condition(const std::string& name, const Origin& origin) {
  if (const auto known = conditions_.find(name); known != conditions_.end()) return known->second;
  NodePtr outcome = section("Conditions")[name].node();
  if (outcome->kind != Kind::Text && outcome->kind != Kind::Unknown) {
    outcome = unknown_node(Unknown::fault("the template has no condition " + name, origin));
  }
  return conditions_[name] = Value(outcome, *this, "the condition " + name);
}

// An export's name may itself use an import, which then sees only the exports above it.
Value Scope::exported(const std::string& name) {
  if (!exports_) {
    exports_.emplace();
    const Value outputs = section("Outputs");
    for (const Node::Member& member : outputs.node()->members) {
      const Value output = outputs[member.first];
      exports_->emplace(text_if_known(output["Export"]["Name"]), output);
    }
  }
  const auto output = exports_->find(name);
  return output == exports_->end() ? Value() : output->second["Value"];
}

Value Scope::table_name(const std::string& logical_id) {
  const Value resource = section("Resources")[logical_id];
  if (Value name = resource["Properties"]["TableName"]) return name;
  return {text_node(resource.origin(), workspace_.name_for_table(stack_, logical_id)), *this,
          "TableName"};
}

Value Scope::kinesis_name(const std::string& logical_id) {
  const Value resource = section("Resources")[logical_id];
  if (Value name = resource["Properties"]["Name"]) return name;
  return {text_node(resource.origin(), logical_id), *this, "Name"};
}

Scope* Scope::nested(const std::string& logical_id) {
  const std::string type = type_of(logical_id);
  if (type != "AWS::CloudFormation::Stack" && type != "AWS::Serverless::Application") {
    return nullptr;
  }
  if (const auto known = nested_.find(logical_id); known != nested_.end()) return known->second;

  const Value resource = section("Resources")[logical_id];
  const Value location = nested_template(resource, type);
  const std::string path = text_if_known(location);
  const std::filesystem::path file = (stack_.folder() / path).lexically_normal();
  const bool is_local = !path.empty() && path.find("://") == std::string::npos;
  if (!is_local || !workspace_.has_file(file)) {
    const std::string cause =
        is_local ? "there is no file " + file.string()
                 : fmt::format("the template of {} is not a local file", logical_id);
    workspace_.pass_over({.cause = cause, .origin = location.origin()});
    return nested_[logical_id] = nullptr;
  }
  const StackSource source{.file = file,
                           .name = fmt::format("{}-{}", stack_.name, logical_id),
                           .parameters = resource["Properties"]["Parameters"]};
  return nested_[logical_id] = &workspace_.add_scope(source);
}

NodePtr Scope::pseudo_parameter(const std::string& name, const Origin& origin) {
  const auto& [account, region] = workspace_.owner();
  if (name == "AWS::NoValue") return absent_node(origin);
  if (name == "AWS::NotificationARNs") return list_node(origin, {});
  const std::map<std::string_view, std::string> texts = {
      {"AWS::AccountId", account},
      {"AWS::Partition", "aws"},
      {"AWS::Region", region},
      {"AWS::StackId",
       fmt::format("arn:aws:cloudformation:{}:{}:stack/{}/00000000-0000-0000-0000-000000000000",
                   region, account, stack_.name)},
      {"AWS::StackName", stack_.name},
      {"AWS::URLSuffix", "amazonaws.com"},
  };
  if (const auto text = texts.find(name); text != texts.end()) {
    return text_node(origin, text->second);
  }
  return unknown_node(Unknown::fault("there is no pseudo parameter " + name, origin));
}

// What a parent passes comes first, then the flag, then the default.
NodePtr Scope::parameter(const std::string& name, const Origin& origin) {
  const Value declaration = section("Parameters")[name];
  const std::string type = text_if_known(declaration["Type"]);
  const bool is_list = type.find("List") != std::string::npos;

  NodePtr value = parent_parameters_[name].node();
  if (value->kind == Kind::Absent) {
    if (const NodePtr given = workspace_.supplied(name, origin)) {
      if (!is_list) check_allowed(declaration, name, *given);
      value = given;
    } else if (type.starts_with("AWS::SSM::Parameter::Value")) {
      // Its default is only the name under which the value is stored.
      return unknown_node({name, fmt::format("the parameter {} comes from SSM", name), origin});
    } else {
      value = declaration["Default"].node();
    }
  }
  if (value->kind == Kind::Absent) {
    return unknown_node({name, fmt::format("the parameter {} has no default", name), origin});
  }
  return is_list && value->kind == Kind::Text ? comma_separated(*value, workspace_) : value;
}

NodePtr Scope::table_attribute(const std::string& logical_id, const std::string& name,
                               const Origin& origin) {
  const auto& [account, region] = workspace_.owner();
  Concatenation arn(workspace_, origin);
  arn.add(fmt::format("arn:aws:dynamodb:{}:{}:table/", region, account));
  arn.add(table_name(logical_id).node());
  if (name == "StreamArn") arn.add("/stream/latest");
  return arn.result();
}

NodePtr Scope::referring_to(const NodePtr& node, const std::string& logical_id,
                            const std::string& attribute) const {
  Node copy = *node;
  copy.reference = Reference{&stack_, logical_id, attribute};
  return std::make_shared<Node>(std::move(copy));
}

std::string Scope::type_of(const std::string& logical_id) {
  return text_if_known(section("Resources")[logical_id]["Type"]);
}

}  // namespace freshet::project
