#include "s3/object_reader.hpp"

#include <algorithm>
#include <new>
#include <span>
#include <utility>

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "base/log.hpp"

namespace freshet::s3 {

class ObjectReader::Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  virtual ~Decoder() = default;

  // Takes bytes off the front of `in`, and returns how many it has put in `out`.
  virtual std::size_t decode(std::string_view& in, std::span<char> out) = 0;

  // Whether the data could rightly end after the bytes taken so far.
  bool may_end = true;
};

namespace {

constexpr std::size_t chunk_bytes = std::size_t{128} << 10;
// Real tables inflate some 5 to 50 times. Small objects may do anything, since they end soon.
constexpr std::int64_t max_inflation = 200;
constexpr std::int64_t harmless_bytes = std::int64_t{256} << 20;

// Unlike other faults, this casts no doubt on the bytes before it.
struct CutShort : BadContent {
  CutShort() : BadContent("the data is cut short") {}
};

struct PlainDecoder final : ObjectReader::Decoder {
  std::size_t decode(std::string_view& in, std::span<char> out) override {
    const std::size_t count = in.copy(out.data(), out.size());
    in.remove_prefix(count);
    return count;
  }
};

struct GzipDecoder final : ObjectReader::Decoder {
  GzipDecoder() {
    constexpr int expects_gzip_header = 16;
    if (inflateInit2(&stream, MAX_WBITS + expects_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream); }

  std::size_t decode(std::string_view& in, std::span<char> out) override {
    if (may_end && in.empty()) return 0;
    stream.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream.avail_in = static_cast<uInt>(in.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      throw BadContent("the data is not GZIP, or is damaged");
    }
    in.remove_prefix(in.size() - stream.avail_in);
    may_end = status == Z_STREAM_END;
    // Another member may follow, as in files that were joined.
    if (may_end) inflateReset(&stream);
    return out.size() - stream.avail_out;
  }

  z_stream stream{};
};

struct ZstdDecoder final : ObjectReader::Decoder {
  ZstdDecoder() {
    // The data chooses how much memory it takes. This allows 32 MB, and so levels up to 20.
    constexpr int max_window_log = 25;
    if (!context) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, max_window_log);
  }

  std::size_t decode(std::string_view& in, std::span<char> out) override {
    if (may_end && in.empty()) return 0;
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &output, &input);
    if (ZSTD_isError(status) != 0) {
      throw BadContent(
          fmt::format("the data cannot be read as ZSTD: {}", ZSTD_getErrorName(status)));
    }
    in.remove_prefix(input.pos);
    may_end = status == 0;
    return output.pos;
  }

  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::unique_ptr<ObjectReader::Decoder> decoder_for(Compression compression) {
  if (compression == Compression::Gzip) return std::make_unique<GzipDecoder>();
  if (compression == Compression::Zstd) return std::make_unique<ZstdDecoder>();
  return std::make_unique<PlainDecoder>();
}

}  // namespace

ObjectReader::ObjectReader(Descriptor file, Compression compression)
    : file_(std::move(file)), compression_(compression) {
  rewind();
  if (compression == Compression::None) return;
  // Inflating is far quicker than storing what comes out, so a trial run finds a fault sooner, and
  // a wrong checksum before any item that it covers has been stored.
  try {
    advance(harmless_bytes + 1);
  } catch (const CutShort& error) {
    log::debug(error.what());
  }
  rewind();
}

ObjectReader::~ObjectReader() = default;

void ObjectReader::rewind() {
  decoder_ = decoder_for(compression_);
  undecoded_ = {};
  inflated_.clear();
  passed_ = 0;
  stored_bytes_ = inflated_bytes_ = 0;
}

bool ObjectReader::widen() {
  inflated_.erase(0, std::exchange(passed_, 0));
  const std::size_t before = inflated_.size();
  if (before >= max_window_bytes) {
    throw BadContent(
        fmt::format("a line is longer than {} MB, which no item can be", max_window_bytes >> 20));
  }
  // Doubling keeps the search for the end of a long line from starting over too often.
  while (inflate_more() && inflated_.size() < std::min(2 * before, max_window_bytes)) {
  }
  if (inflated_.size() == before && !decoder_->may_end) throw CutShort();
  return inflated_.size() != before;
}

void ObjectReader::advance(std::int64_t bytes) {
  while (bytes > std::ssize(window())) {
    bytes -= std::ssize(window());
    passed_ = inflated_.size();
    if (!widen()) return;
  }
  passed_ += bytes;
}

bool ObjectReader::inflate_more() {
  const std::size_t before = inflated_.size();
  std::size_t count = 0;
  for (bool has_input = true; count == 0 && has_input;) {
    if (undecoded_.empty()) {
      stored_ = file_.read_at(stored_bytes_, chunk_bytes);
      stored_bytes_ += std::ssize(stored_);
      undecoded_ = stored_;
      has_input = !stored_.empty();
    }
    std::string chunk(chunk_bytes, '\0');
    count = decoder_->decode(undecoded_, chunk);
    inflated_.append(chunk, 0, count);
  }
  inflated_bytes_ += static_cast<std::int64_t>(count);
  if (is_endless()) {
    throw BadContent(fmt::format("the data inflates to over {} times its size", max_inflation));
  }
  return inflated_.size() != before;
}

bool ObjectReader::is_endless() const {
  const std::int64_t decoded = stored_bytes_ - std::ssize(undecoded_);
  return inflated_bytes_ > std::max(harmless_bytes, max_inflation * decoded);
}

}  // namespace freshet::s3
