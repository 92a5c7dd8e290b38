#pragma once

#include "base/enum_names.hpp"

namespace freshet::log {

enum class Level { Debug, Info, Warning, Error };
enum class Format { Text, Json };

inline constexpr auto levels = enum_names<Level>({
    {Level::Debug, "debug"},
    {Level::Info, "info"},
    {Level::Warning, "warning"},
    {Level::Warning, "warn"},
    {Level::Error, "error"},
});
inline constexpr auto formats = enum_names<Format>({
    {Format::Text, "text"},
    {Format::Json, "json"},
});

struct Options {
  Level level = Level::Info;
  Format format = Format::Text;
};

// Sends the log to standard error.
void configure(const Options& options);

bool shows_debug();

// Each writes one line, whatever the message holds.
void debug(std::string_view message);
void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

}  // namespace freshet::log
