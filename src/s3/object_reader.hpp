#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "s3/compression.hpp"

namespace freshet::s3 {

// An object cannot be read past this point. The message gives the cause alone.
class BadContent : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// A window that slides over an object's inflated bytes, so that its size costs no memory. Calls
// throw BadContent, or std::system_error if the file cannot be read.
class ObjectReader {
 public:
  // Twice the most JSON that an item can have.
  static constexpr std::size_t max_window_bytes = std::size_t{8} << 20;

  // Refuses at once an object that inflates without end, or is damaged near enough to its start.
  ObjectReader(Descriptor file, Compression compression);
  ~ObjectReader();

  // Any other call ends the view's life.
  std::string_view window() const { return std::string_view(inflated_).substr(passed_); }
  // Adds to the window's end. Returns false if the object has no more.
  bool widen();
  // Moves the window's start on, even past its end.
  void advance(std::int64_t bytes);

  // Where the window starts, among the inflated bytes.
  std::int64_t offset() const { return inflated_bytes_ - std::ssize(window()); }
  // How much of the file has been read.
  std::int64_t stored_bytes_read() const { return stored_bytes_; }

  class Decoder;

 private:
  void rewind();
  bool inflate_more();
  bool is_endless() const;

  Descriptor file_;
  Compression compression_;
  std::unique_ptr<Decoder> decoder_;
  std::string stored_;
  std::string_view undecoded_;
  std::string inflated_;
  std::size_t passed_ = 0;
  std::int64_t stored_bytes_ = 0;
  std::int64_t inflated_bytes_ = 0;
};

}  // namespace freshet::s3
