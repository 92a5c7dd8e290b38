#include "console/site.hpp"

#include <algorithm>
#include <span>

#include "base/embedded_file.hpp"
#include "base/invariant.hpp"

namespace freshet::console {

// The build makes this from the web files in this folder.
std::span<const EmbeddedFile> files();  // NOLINT(misc-use-internal-linkage)

namespace {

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

}  // namespace

std::optional<http::Response> file_response(std::string_view name) {
  if (name.empty()) name = "index.html";
  const std::span<const EmbeddedFile> all = files();
  const auto file = std::ranges::find(all, name, &EmbeddedFile::name);
  if (file == all.end()) return std::nullopt;

  http::Response response;
  response.body() = file->contents;
  response.set("Content-Type", content_type_of(name));
  response.set("Content-Security-Policy", content_security_policy);
  response.set("X-Content-Type-Options", "nosniff");
  // Otherwise a page could mix the modules of two versions after an upgrade.
  response.set("Cache-Control", "no-cache");
  return response;
}

}  // namespace freshet::console
