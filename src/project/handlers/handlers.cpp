#include "project/handlers/handlers.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "client/consumer/kinesis_source.hpp"
#include "model/arn.hpp"
#include "project/handlers/declared_function.hpp"
#include "project/handlers/mapping_settings.hpp"
#include "project/project.hpp"

namespace freshet::project {
namespace {

// Something that joins a source of events to a function.
struct Wiring {
  // What warnings call it.
  std::string label;
  std::string id;
  Value source;
  Value settings;
  Dialect dialect;
};

// A queue's wiring has nothing to do with tables, so it is not worth a warning.
bool is_queue(const Value& source) {
  if (source.kind() == Kind::Text && source.text().find(":sqs:") != std::string::npos) return true;
  const Reference* reference = source.reference();
  const Resource* resource = reference ? reference->stack->find(reference->logical_id) : nullptr;
  return resource != nullptr && resource->type == "AWS::SQS::Queue";
}

class HandlerReader {
 public:
  explicit HandlerReader(const Project& project)
      : stacks_(project.stacks()), streams_(project.kinesis_streams()) {}

  DeclaredHandlers read() && {
    for (const Stack* stack : stacks_) {
      for (const Resource& resource : stack->resources) read_resource(*stack, resource);
      for (const std::string& name : names_in(stack->functions)) read_stream_events({stack, name});
    }
    tell_names_apart();
    return std::move(result_);
  }

 private:
  void read_resource(const Stack& stack, const Resource& resource) {
    const Value properties = resource.properties();
    if (resource.type == "AWS::Serverless::Function") {
      read_sam_events({&stack, resource.logical_id, &resource});
    } else if (resource.type == "AWS::Lambda::EventSourceMapping") {
      read_event_source_mapping(stack, resource);
    } else if (resource.type == "AWS::Pipes::Pipe" && !is_queue(properties["Source"])) {
      pass_over(resource.logical_id, resource.body, "it is an EventBridge Pipe");
    }
  }

  void read_sam_events(const DeclaredFunction& function) {
    const Value events = function.resource->properties()["Events"];
    for (const std::string& name : names_in(events)) {
      const Value type = events[name]["Type"];
      const Value settings = events[name]["Properties"];
      const std::string kind = type.kind() == Kind::Text ? type.text() : "";
      if (kind != "DynamoDB" && kind != "Kinesis") continue;
      const Wiring wiring{fmt::format("the event {} of {}", name, function.id), name,
                          settings["Stream"], settings, Dialect::CloudFormation};
      if (auto mapping = mapping_of(wiring)) handler_of(function).mappings.push_back(*mapping);
    }
  }

  void read_stream_events(const DeclaredFunction& function) {
    const Value body = function.stack->functions[function.id];
    const Value events = body["events"];
    if (const Unknown* unknown = events.unknown()) {
      pass_over("any stream event of " + function.id, body, unknown->explanation());
      return;
    }
    for (const Value& event : events.items()) {
      const Value stream = event["stream"];
      if (!stream) continue;
      const Wiring wiring{"a stream event of " + function.id, "stream",
                          stream.kind() == Kind::Map ? stream["arn"] : stream, stream,
                          Dialect::Serverless};
      auto mapping = mapping_of(wiring);
      if (!mapping) continue;
      // These events have no names, so a second one on the same table takes a number.
      auto& mappings = handler_of(function).mappings;
      const auto table_of = [](const client::Mapping& other) { return other.consumer.table; };
      const auto earlier = std::ranges::count(mappings, mapping->consumer.table, table_of);
      if (earlier > 0) mapping->id += std::to_string(earlier + 1);
      mappings.push_back(*mapping);
    }
  }

  void read_event_source_mapping(const Stack& stack, const Resource& resource) {
    const Value settings = resource.properties();
    const auto mapping =
        mapping_of({resource.logical_id, resource.logical_id, settings["EventSourceArn"], settings,
                    Dialect::CloudFormation});
    if (!mapping) return;
    resource.require_condition();
    if (const auto function = find_function(settings["FunctionName"], stack, stacks_)) {
      handler_of(*function).mappings.push_back(*mapping);
      return;
    }
    // The mapping lends the function its name, so that a flag can still stand in for it.
    const client::Unrunnable unknown{fmt::format("no template declares its function, {}",
                                                 settings["FunctionName"].text_or_placeholder())};
    functions_.push_back({&stack, resource.logical_id, &resource});
    client::Handler& handler = result_.handlers.emplace_back();
    handler.function = {resource.logical_id, resource.logical_id, unknown};
    handler.mappings = {*mapping};
  }

  // Nullopt if the wiring is not to be run.
  std::optional<client::Mapping> mapping_of(const Wiring& wiring) {
    auto table = wiring.source.table_of_stream();
    if (!table) table = kinesis_source(wiring);
    if (!table) {
      const Unknown* unknown = wiring.source.unknown();
      if (is_queue(wiring.source)) return std::nullopt;
      pass_over(wiring.label, wiring.source,
                unknown ? "its source is not known to be a table's stream, since " +
                              unknown->explanation()
                        : "its source is not a table's stream");
      return std::nullopt;
    }
    const Value enabled =
        wiring.settings[wiring.dialect == Dialect::Serverless ? "enabled" : "Enabled"];
    if (!enabled.boolean().value_or(true)) {
      pass_over(wiring.label, enabled, "it is disabled");
      return std::nullopt;
    }
    client::Mapping mapping = read_mapping(wiring.settings, wiring.dialect, result_.warnings);
    mapping.id = wiring.id;
    mapping.consumer.table = *table;
    return mapping;
  }

  // Only a stream that the templates declare is read, and not from a timestamp.
  std::optional<std::string> kinesis_source(const Wiring& wiring) const {
    const Value start = wiring.settings[wiring.dialect == Dialect::Serverless ? "startingPosition"
                                                                              : "StartingPosition"];
    if (wiring.source.kind() != Kind::Text ||
        (start && start.text_or_placeholder() == "AT_TIMESTAMP"))
      return std::nullopt;
    const std::optional<KinesisArn> arn = KinesisArn::parse(wiring.source.text());
    if (!arn || std::ranges::count(streams_, arn->name, &DeclaredStream::name) == 0)
      return std::nullopt;
    return std::string(client::kinesis_prefix) + arn->name;
  }

  client::Handler& handler_of(const DeclaredFunction& function) {
    const auto known = std::ranges::find(functions_, function);
    if (known != functions_.end()) return result_.handlers[known - functions_.begin()];
    functions_.push_back(function);
    result_.handlers.push_back({.function = function.read(result_.warnings)});
    return result_.handlers.back();
  }

  std::vector<std::string> names_in(const Value& map) {
    if (const Unknown* unknown = map.unknown()) {
      pass_over("any stream handler here", map, unknown->explanation());
    }
    return map.kind() == Kind::Map ? map.names() : std::vector<std::string>();
  }

  void pass_over(std::string_view label, const Value& place, std::string_view reason) {
    result_.warnings.push_back(
        place.origin().says(fmt::format("{} is not run: {}", label, reason)));
  }

  // Two stacks may use one logical id, and two templates may even have one stack's name.
  void tell_names_apart() {
    std::set<std::string> taken;
    for (std::size_t i = 0; i < functions_.size(); ++i) {
      std::string& name = result_.handlers[i].function.name;
      if (std::ranges::count(functions_, name, &DeclaredFunction::id) > 1) {
        name = fmt::format("{}/{}", functions_[i].stack->name, name);
      }
      if (!taken.insert(name).second) name += fmt::format("-{}", i + 1);
    }
  }

  const std::vector<const Stack*> stacks_;
  const std::vector<DeclaredStream>& streams_;
  // The function of each of the result's handlers.
  std::vector<DeclaredFunction> functions_;
  DeclaredHandlers result_;
};

}  // namespace

DeclaredHandlers read_handlers(const Project& project) { return HandlerReader(project).read(); }

}  // namespace freshet::project
