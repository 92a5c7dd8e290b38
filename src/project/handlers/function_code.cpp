#include "project/handlers/function_code.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace freshet::project {
namespace {

namespace fs = std::filesystem;

// A template can name a path that the system refuses, such as one that is too long.
fs::file_type type_of(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type();
}

// The folder of a function's or a layer's resource, whose `location` is its Code, CodeUri, Content
// or ContentUri. Nullopt if that is only in S3.
std::optional<fs::path> local_folder(const Stack& stack, const Resource& resource,
                                     const Value& location) {
  if (const Value asset = resource.body["Metadata"]["aws:asset:path"]) {
    return stack.folder() / asset.text();
  }
  if (location.kind() != Kind::Map) {
    const std::string path = location.optional_text().value_or(".");
    if (path.starts_with("s3://")) return std::nullopt;
    // SAM lets it name the one file of code.
    const fs::path place = stack.folder() / path;
    return place.extension() != ".zip" && type_of(place) == fs::file_type::regular
               ? place.parent_path()
               : place;
  }
  // An app that CDK's own command did not synthesise has no such metadata, but the key tells.
  if (location["S3Key"].kind() != Kind::Text) return std::nullopt;
  fs::path asset = stack.folder() / ("asset." + fs::path(location["S3Key"].text()).stem().string());
  return type_of(asset) == fs::file_type::directory ? std::optional(asset) : std::nullopt;
}

// Nullopt for a layer that is only in AWS, whose packages the interpreter must then have.
std::optional<fs::path> layer_folder(const Value& layer) {
  const Reference* reference = layer.reference();
  if (reference == nullptr) return std::nullopt;
  const Stack& stack = *reference->stack;
  if (const Resource* resource = stack.find(reference->logical_id)) {
    const bool is_sams = resource->type == "AWS::Serverless::LayerVersion";
    return local_folder(stack, *resource,
                        resource->properties()[is_sams ? "ContentUri" : "Content"]);
  }
  const Value layers = stack.root["layers"];
  for (const std::string& name : layers.names()) {
    const Value path = layers[name]["path"];
    if (path && serverless_logical_id(name, "LambdaLayer") == reference->logical_id) {
      return stack.folder() / path.text();
    }
  }
  return std::nullopt;
}

// Lambda unpacks layers in order, so a later one's files replace an earlier one's.
void add_layers(client::Code& code, const Value& list) {
  if (list.kind() != Kind::List) return;
  std::vector<Value> layers = list.items();
  std::ranges::reverse(layers);
  for (const Value& layer : layers) {
    if (auto folder = layer_folder(layer)) code.layers.push_back(*std::move(folder));
  }
}

// Nothing that is unknown here is worth a refusal, so it is left out.
std::vector<std::string> known_texts(const Value& list) {
  std::vector<std::string> texts;
  if (list.kind() != Kind::List) return texts;
  for (const Value& item : list.items()) {
    if (item.kind() == Kind::Text) texts.push_back(item.text());
  }
  return texts;
}

// The value is one setting, or a list of them.
void add_esbuild_arguments(client::Code& code, const std::string& flag, const Value& value) {
  const bool is_one = value.kind() == Kind::Text;
  for (const std::string& text : is_one ? std::vector{value.text()} : known_texts(value)) {
    // Serverless's "*" means every package, but esbuild's would take the project's files too.
    if (text != "*") code.esbuild_arguments.push_back(flag + text);
  }
}

void read_sams_esbuild(client::Code& code, const Value& build) {
  code.is_bundled = true;
  // SAM's build may put a bundle at the top, so the handler's folder need not be its entry point's.
  const fs::path wanted = fs::path(code.handler).replace_extension();
  for (const fs::path entry : known_texts(build["EntryPoints"])) {
    if (entry.stem() != wanted.filename()) continue;
    const bool is_in_handlers_folder =
        entry.parent_path().filename() == wanted.parent_path().filename();
    if (code.entry_point.empty() || is_in_handlers_folder) code.entry_point = entry;
  }
  add_esbuild_arguments(code, "--external:", build["External"]);
  add_esbuild_arguments(code, "--loader:", build["Loader"]);
  add_esbuild_arguments(code, "--tsconfig=", build["Tsconfig"]);
  add_esbuild_arguments(code, "--format=", build["Format"]);
}

// Code that is written for any bundler may need one, as for `import` with no file's ending.
void read_serverless_bundler(client::Code& code, const Value& root) {
  for (const std::string& plugin : known_texts(root["plugins"])) {
    code.is_bundled |= plugin == "serverless-esbuild" || plugin == "serverless-webpack" ||
                       plugin == "serverless-bundle";
  }
  code.is_bundled |= root["build"]["esbuild"].kind() == Kind::Map;
  for (const Value& settings : {root["build"]["esbuild"], root["custom"]["esbuild"]}) {
    add_esbuild_arguments(code, "--external:", settings["external"]);
    add_esbuild_arguments(code, "--external:", settings["exclude"]);
    add_esbuild_arguments(code, "--tsconfig=", settings["tsconfig"]);
    add_esbuild_arguments(code, "--format=", settings["format"]);
  }
}

client::Target code_of_resource(const DeclaredFunction& function) {
  const Stack& stack = *function.stack;
  const Resource& resource = *function.resource;
  const FunctionProperties properties(function);
  if (properties["PackageType"].optional_text() == "Image") {
    return client::Unrunnable{"it is a container image"};
  }
  client::Code code{.runtime = properties["Runtime"].text(),
                    .handler = properties["Handler"].optional_text().value_or(""),
                    .folder = stack.folder()};
  for (const Value& layers : properties.both("Layers")) add_layers(code, layers);

  const bool is_sams = resource.type == "AWS::Serverless::Function";
  if (const Value source = is_sams ? properties["InlineCode"] : properties["Code"]["ZipFile"]) {
    code.inline_source = source.text();
    return code;
  }
  const auto folder = local_folder(stack, resource, properties[is_sams ? "CodeUri" : "Code"]);
  if (!folder) return client::Unrunnable{"its code is in S3"};
  code.folder = *folder;

  // What must be compiled is run from where `sam build` has left it.
  const fs::path built = stack.folder() / ".aws-sam/build" / function.id;
  if (code.is_compiled() && type_of(code.folder / code.program()) == fs::file_type::not_found &&
      type_of(built) == fs::file_type::directory) {
    code.folder = built;
  }

  const Value metadata = resource.body["Metadata"];
  if (metadata["BuildMethod"].optional_text() == "esbuild") {
    read_sams_esbuild(code, metadata["BuildProperties"]);
  }
  return code;
}

client::Target code_of_serverless_function(const DeclaredFunction& function) {
  const Stack& stack = *function.stack;
  const FunctionProperties properties(function);
  if (properties.own("image")) return client::Unrunnable{"it is a container image"};
  client::Code code{.runtime = properties["runtime"].optional_text().value_or("nodejs20.x"),
                    .handler = properties.own("handler").text(),
                    .folder = stack.folder()};
  // The plugin for Python's requirements gives each function a folder in this way.
  if (const Value module = properties.own("module")) code.folder /= module.text();
  add_layers(code, properties["layers"]);
  read_serverless_bundler(code, stack.root);
  // A project with several programs names each, as in "bin/audit/bootstrap".
  if (const fs::path handler = code.handler;
      handler.filename() == code.program() && code.runtime != "go1.x") {
    code.folder /= handler.parent_path();
  }
  return code;
}

}  // namespace

client::Target read_code(const DeclaredFunction& function) try {
  return function.resource ? code_of_resource(function) : code_of_serverless_function(function);
} catch (const TemplateError& error) {
  return client::Unrunnable{error.what()};
}

}  // namespace freshet::project
