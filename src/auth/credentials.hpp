#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "auth/signature.hpp"

namespace freshet::auth {

struct Profile {
  std::string name;
  Keys keys;
  // aws_account_id, or else account_of() the access key.
  std::string account;
  // May use the controls that affect every account.
  bool admin = false;
};

// Who may use the server: the profiles of a file in AWS's shared-credentials form.
class Credentials {
 public:
  // Both throw std::runtime_error with one line that names the fault and its line, never a secret.
  static Credentials load(const std::string& path);
  static Credentials parse(std::string_view text);

  // The profile that signed the request. Throws as verify() does, or UnrecognizedClient.
  const Profile& authenticate(const http::Request& request, const Authorization& authorization,
                              Instant now) const;

  const std::map<std::string, Profile, std::less<>>& by_access_key() const { return profiles_; }

 private:
  std::map<std::string, Profile, std::less<>> profiles_;
};

}  // namespace freshet::auth
