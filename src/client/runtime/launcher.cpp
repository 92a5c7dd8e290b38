#include "client/runtime/launcher.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <system_error>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "base/descriptor.hpp"

namespace freshet::client {

namespace {

namespace fs = std::filesystem;

// "src/app.handle" gives "src/app". Node.js ends the module at the first dot of the file's name,
// and Python at the last.
std::string node_module(const std::string& handler) {
  return handler.substr(0, handler.find('.', handler.rfind('/') + 1));
}

std::string python_module(const std::string& handler) {
  std::string module = handler.substr(0, handler.rfind('.'));
  if (module.starts_with("./")) module.erase(0, 2);
  std::ranges::replace(module, '.', '/');
  return module;
}

std::optional<fs::path> find_source(const fs::path& stem,
                                    std::initializer_list<const char*> endings) {
  for (const char* ending : endings) {
    if (fs::path file = fs::path(stem) += ending; fs::is_regular_file(file)) return file;
  }
  return std::nullopt;
}

std::optional<fs::path> javascript_of(const fs::path& folder, const std::string& handler) {
  return find_source(folder / node_module(handler), {".js", ".mjs", ".cjs"});
}

std::optional<fs::path> typescript_of(const fs::path& folder, const std::string& handler) {
  return find_source(folder / node_module(handler), {".ts", ".mts", ".cts", ".tsx"});
}

// A bundler reads TypeScript. Without one, JavaScript beside it is what the compiler made of it.
fs::path node_source(const fs::path& folder, const Code& code) {
  if (!code.entry_point.empty()) return folder / code.entry_point;
  const auto javascript = javascript_of(folder, code.handler);
  const auto typescript = typescript_of(folder, code.handler);
  if (typescript && (code.is_bundled || !javascript)) return *typescript;
  if (javascript) return *javascript;
  throw CannotRun(fmt::format("there is no {}.js, .mjs, .cjs or .ts",
                              (folder / node_module(code.handler)).string()));
}

// SAM's build moves a layer's files into a folder for the language, so they may be in either place.
fs::path within_layer(const fs::path& layer, const char* language) {
  return fs::is_directory(layer / language) ? layer / language : layer;
}

std::string guess_runtime(const fs::path& folder, const std::string& handler) {
  if (find_source(folder / python_module(handler), {".py", "/__init__.py"})) return "python";
  if (javascript_of(folder, handler) || typescript_of(folder, handler)) return "nodejs";
  throw CannotRun(fmt::format("{} has no Python, JavaScript or TypeScript file for the handler {}",
                              folder.string(), handler));
}

// Where Node.js looks for the packages of a file in this folder, nearest first.
std::vector<fs::path> package_folders(fs::path folder) {
  std::vector<fs::path> found;
  for (;; folder = folder.parent_path()) {
    if (fs::is_directory(folder / "node_modules")) found.push_back(folder / "node_modules");
    if (!folder.has_relative_path()) return found;
  }
}

bool is_program(const fs::path& file) {
  return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file);
}

}  // namespace

Launcher::Scratch::~Scratch() {
  std::error_code ignored;
  if (!folder_.empty()) fs::remove_all(folder_, ignored);
}

fs::path Launcher::Scratch::write(const fs::path& name, std::string_view contents) {
  if (folder_.empty()) {
    std::string pattern = fs::absolute(fs::temp_directory_path() / "freshet-XXXXXX");
    if (mkdtemp(pattern.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot make " + pattern);
    }
    folder_ = pattern;
  }
  fs::path file = folder_ / name;
  fs::create_directories(file.parent_path());
  Descriptor::create(file, 0).write(contents);
  return file;
}

Launcher::Launcher(const Target& target, Variables variables)
    : command_{.folder = fs::current_path(), .variables = std::move(variables)} {
  if (const Code* code = std::get_if<Code>(&target)) {
    prepare(*code);
  } else {
    command_.arguments = {"/bin/sh", "-c", std::get<Bootstrap>(target).command};
  }
  command_.variables["LAMBDA_TASK_ROOT"] = command_.folder;
}

void Launcher::prepare(const Code& code) {
  if (!fs::is_directory(code.folder)) {
    throw CannotRun(
        fmt::format("its code should be in {}, which is not a folder", code.folder.string()));
  }
  command_.folder = fs::canonical(code.folder);
  command_.variables["_HANDLER"] = code.handler;
  if (code.is_compiled()) {
    prepare_executable(code.program());
    return;
  }

  const bool is_interpreted =
      code.runtime.starts_with("python") || code.runtime.starts_with("nodejs");
  if (!code.runtime.empty() && !is_interpreted) {
    throw CannotRun(fmt::format("Freshet has no client for the runtime {}", code.runtime));
  }
  if (fs::path(code.handler).extension().string().size() < 2) {
    throw CannotRun(
        fmt::format("the handler \"{}\" is not of the form FILE.FUNCTION", code.handler));
  }
  const std::string runtime =
      code.runtime.empty() ? guess_runtime(command_.folder, code.handler) : code.runtime;
  command_.variables["AWS_EXECUTION_ENV"] = "AWS_Lambda_" + runtime;
  runtime.starts_with("python") ? prepare_python(code) : prepare_node(code);
}

void Launcher::prepare_python(const Code& code) {
  if (!code.inline_source.empty()) {
    command_.folder = scratch_.write("task/index.py", code.inline_source).parent_path();
  }
  // A template may name the folder in which Lambda keeps the code.
  boost::replace_all(command_.variables["PYTHONPATH"], "/var/task", command_.folder.string());
  for (const fs::path& layer : code.layers) {
    add_to_path("PYTHONPATH", layer / "python/lib" / code.runtime / "site-packages");
    add_to_path("PYTHONPATH", within_layer(layer, "python"));
  }
  command_.variables["PYTHONUNBUFFERED"] = "1";
  // Python would take cached code for fresh after an edit of the same size in the same second.
  command_.variables["PYTHONDONTWRITEBYTECODE"] = "1";
  run_client("python3", "lambda_client.py");
}

void Launcher::prepare_node(const Code& code) {
  // The project's own programs come first on the PATH, as under `npm run`.
  std::string programs;
  for (const fs::path& packages : package_folders(command_.folder)) {
    add_to_path("NODE_PATH", packages);
    programs += (packages / ".bin").string() + ':';
  }
  command_.variables["PATH"].insert(0, programs);
  for (const fs::path& layer : code.layers) {
    add_to_path("NODE_PATH", within_layer(layer, "nodejs") / "node_modules");
    add_to_path("_LAYERS", layer);
  }
  if (!code.inline_source.empty()) {
    command_.folder = scratch_.write("task/index.js", code.inline_source).parent_path();
  }
  add_to_path("NODE_PATH", command_.folder);
  run_client("node", "lambda_client.mjs");

  const fs::path source = node_source(command_.folder, code);
  const bool is_javascript = source.extension().string().ends_with("js");
  const bool has_esbuild = is_on_path("esbuild");
  if (!is_javascript && !has_esbuild) {
    throw CannotRun(fmt::format("{} needs esbuild; run npm install --save-dev esbuild in {}",
                                source.filename().string(), command_.folder.string()));
  }
  const bool bundles = !is_javascript || (code.is_bundled && has_esbuild);
  std::vector<std::string>& arguments = command_.arguments;
  arguments.insert(arguments.end(), {bundles ? "bundle" : "import", source});
  arguments.insert(arguments.end(), code.esbuild_arguments.begin(), code.esbuild_arguments.end());
}

void Launcher::prepare_executable(const fs::path& name) {
  const fs::path program = command_.folder / name;
  if (!is_program(program)) {
    throw CannotRun(
        fmt::format("{} is not there or is not executable; build it", program.string()));
  }
  command_.arguments = {program};
}

void Launcher::run_client(std::string_view interpreter, std::string_view client) {
  if (!is_on_path(interpreter)) throw CannotRun(fmt::format("{} is not on the PATH", interpreter));
  for (const EmbeddedFile& file : runtime_clients()) {
    const fs::path written = scratch_.write(file.name, file.contents);
    if (file.name == client) command_.arguments = {std::string(interpreter), written};
  }
}

void Launcher::add_to_path(const std::string& variable, const fs::path& folder) {
  std::string& path = command_.variables[variable];
  path += (path.empty() ? "" : ":") + fs::absolute(folder).string();
}

bool Launcher::is_on_path(std::string_view program) {
  std::vector<std::string> folders;
  boost::split(folders, command_.variables["PATH"], [](char c) { return c == ':'; });
  return std::ranges::any_of(folders, [&](const std::string& folder) {
    return is_program(command_.folder / folder / program);
  });
}

}  // namespace freshet::client
