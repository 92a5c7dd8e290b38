#include <algorithm>
#include <array>

#include "api/console_files.hpp"
#include "api/errors.hpp"
#include "api/routes.hpp"
#include "base/invariant.hpp"

namespace freshet::api {
namespace {

constexpr std::string_view folder = "/_freshet/";

// The page may load and call only this server. With no trusted types, the browser also refuses to
// parse any string as markup, so an item's text cannot become part of the page.
constexpr std::string_view content_security_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

std::string_view content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  FRESHET_INVARIANT(name.ends_with(".html"));
  return "text/html; charset=utf-8";
}

void send_file(const Fields&, const Call&, const Reply& reply) {
  std::string_view name = http::path(reply.request()).substr(folder.size());
  if (name.empty()) name = "index.html";
  const std::span<const EmbeddedFile> files = console_files();
  const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
  if (file == files.end()) {
    throw HttpError(404, {ErrorCode::UnknownOperation, "The console has no such file"});
  }

  http::Response response(http::Status::ok, 11, std::string(file->contents));
  response.insert(http::Field::content_type, content_type_of(name));
  response.insert("Content-Security-Policy", content_security_policy);
  response.insert("X-Content-Type-Options", "nosniff");
  // Otherwise a page could mix the modules of two versions after an upgrade.
  response.insert("Cache-Control", "no-cache");
  reply.send_response(std::move(response));
}

// The page's links are relative, as this one is, so that a proxy can mount it under any path.
void add_slash(const Fields&, const Call&, const Reply& reply) {
  http::Response response(http::Status::found, 11);
  response.insert("Location", folder.substr(1));
  reply.send_response(std::move(response));
}

constexpr auto all_console_routes = std::to_array<PathRoute>({
    {"GET", "/_freshet", Access::Anyone, {"ConsoleRedirect", add_slash, Runs::OnIoThread}},
    {"GET", "/_freshet/*", Access::Anyone, {"Console", send_file, Runs::OnIoThread}},
});

}  // namespace

std::span<const PathRoute> console_routes() { return all_console_routes; }

}  // namespace freshet::api
