#include "auth/credentials.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "auth/ini.hpp"
#include "auth/text_file.hpp"
#include "base/ascii.hpp"

namespace freshet::auth {
namespace {

// Null if the section has no such setting.
const IniSetting* find(const IniSection& section, std::string_view name) {
  const auto found = section.settings.find(name);
  return found == section.settings.end() ? nullptr : &found->second;
}

// Stray characters come from pasting, and would show only as signatures that never match.
const std::string& key_in(const IniSetting& setting, std::string_view name) {
  const auto is_visible = [](unsigned char c) { return c > ' ' && c < 0x7F; };
  if (setting.value.empty() || !std::ranges::all_of(setting.value, is_visible)) {
    throw error_on_line(setting.line,
                        fmt::format("{} needs a value of ASCII characters, with no spaces", name));
  }
  return setting.value;
}

Keys keys_in(const IniSection& section) {
  const auto required = [&](std::string_view name) {
    const IniSetting* setting = find(section, name);
    if (setting == nullptr) {
      throw error_on_line(section.line, fmt::format("this profile has no {}", name));
    }
    return key_in(*setting, name);
  };
  Keys keys{required("aws_access_key_id"), required("aws_secret_access_key")};
  if (const IniSetting* token = find(section, "aws_session_token");
      token && !token->value.empty()) {
    keys.session_token = key_in(*token, "aws_session_token");
  }
  return keys;
}

std::string account_in(const IniSection& section, std::string_view access_key) {
  const IniSetting* setting = find(section, "aws_account_id");
  if (setting == nullptr) return std::string(account_of(access_key));
  // AWS's console shows it as 1234-5678-9012.
  std::string account = setting->value;
  std::erase(account, '-');
  if (!is_account_id(account)) throw error_on_line(setting->line, "aws_account_id needs 12 digits");
  return account;
}

bool is_admin(const IniSection& section) {
  const IniSetting* setting = find(section, "admin");
  if (setting == nullptr) return false;
  const std::string word = lower_case(setting->value);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  throw error_on_line(setting->line, "admin must be true or false");
}

// A misspelt aws_account_id would silently put the profile in the account that others share.
void refuse_near_misses(const IniSection& section) {
  for (const auto& [name, setting] : section.settings) {
    if (name.find("count") != std::string::npos && name.ends_with("id") &&
        name != "aws_account_id" && name != "sso_account_id") {
      throw error_on_line(setting.line, "the account's setting is spelt aws_account_id");
    }
  }
}

}  // namespace

Credentials Credentials::load(const std::string& path) {
  try {
    return parse(read_text_file(path));
  } catch (const std::runtime_error& fault) {
    throw std::runtime_error(fmt::format("cannot use credentials file {}: {}", path, fault.what()));
  }
}

Credentials Credentials::parse(std::string_view text) {
  Credentials credentials;
  for (const IniSection& section : parse_ini(text)) {
    refuse_near_misses(section);
    const Keys keys = keys_in(section);
    const Profile profile{section.name, keys, account_in(section, keys.access_key),
                          is_admin(section)};
    // People often repeat a profile as [default]; that is only a fault if the two disagree.
    const Profile& first =
        credentials.profiles_.try_emplace(keys.access_key, profile).first->second;
    if (first.keys != keys || first.account != profile.account || first.admin != profile.admin) {
      throw error_on_line(section.line,
                          "an earlier profile has the same access key, with other settings");
    }
  }
  if (credentials.profiles_.empty()) throw std::runtime_error("it holds no profile");
  return credentials;
}

const Profile& Credentials::authenticate(const http::Request& request,
                                         const Authorization& authorization, Instant now) const {
  const auto found = profiles_.find(authorization.access_key);
  if (found == profiles_.end()) throw_unrecognized_client();
  verify(request, authorization, found->second.keys, now);
  return found->second;
}

}  // namespace freshet::auth
