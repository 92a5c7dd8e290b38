#pragma once

#include <functional>
#include <list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "project/template/value.hpp"

namespace freshet::project {

class Workspace;

// One map among a resource's properties. It notes which members are read, so that none is dropped
// in silence. An absent map has no members.
class Properties {
 public:
  Properties(Value map, std::string resource, Workspace& workspace)
      : map_(std::move(map)), resource_(std::move(resource)), workspace_(workspace) {}

  explicit operator bool() const { return static_cast<bool>(map_); }

  Value operator[](const std::string& name);
  // These belong to this object, and are checked with it.
  Properties& map(const std::string& name);
  std::vector<std::reference_wrapper<Properties>> maps(const std::string& name);

  // Warns that what has this name is ignored.
  void warn(const Origin& origin, std::string_view name, std::string_view reason) const;
  // If the member is there, warns that it is ignored.
  void ignore(const std::string& name, std::string_view reason);
  // Reads a setting that a local table can do without. If that needs a value which is unknown
  // through no fault of the template's, this warns in the setting's name instead of throwing.
  void if_known(std::string_view setting, const std::function<void()>& read);
  // Stops warn_of_unread() from looking at this map.
  void dismiss() { is_dismissed_ = true; }

  // Warns of each member, at any depth, that was not asked for.
  void warn_of_unread() const;

 private:
  Value map_;
  std::string resource_;
  Workspace& workspace_;
  std::set<std::string> read_;
  std::list<Properties> children_;
  bool is_dismissed_ = false;
};

}  // namespace freshet::project
