#pragma once

#include <functional>
#include <vector>

#include "engine/schema/description.hpp"
#include "engine/streams/streams.hpp"

namespace freshet::engine {

struct Context;

struct KinesisShard {
  std::string id;
  // In decimal.
  std::string first_hash;
  std::string last_hash;
  std::string starting_sequence_number;
};

struct KinesisStream {
  // They never split or merge.
  std::vector<KinesisShard> shards() const;

  KinesisArn arn;
  TableId id;
  Status status = Status::Active;
  Instant created_at;
  KinesisSettings settings;
};

struct KinesisPut {
  std::string partition_key;
  std::optional<std::string> explicit_hash;
  Bytes data;
};

struct KinesisReceipt {
  std::string shard_id;
  std::string sequence_number;
};

struct KinesisIteratorRequest {
  KinesisArn stream;
  std::string shard_id;
  IteratorRequest::Type type = IteratorRequest::Type::TrimHorizon;
  std::string sequence_number;
  Instant timestamp;
};

struct KinesisRecord {
  std::string sequence_number;
  Instant arrived_at;
  std::string partition_key;
  Bytes data;
};

struct KinesisPage {
  std::vector<KinesisRecord> records;
  std::string next_iterator;
  // Zero only if the reader has caught up.
  Duration behind{0};
  // The page was made empty on purpose.
  bool is_withheld = false;
};

struct DestinationRequest {
  TableArn table;
  std::string stream_arn;
  // What that ARN stands for. Absent if it could be no stream of the table's owner.
  std::optional<KinesisArn> stream;
  std::optional<TimePrecision> precision;
};

// Kinesis streams, and the tables that feed them. Calls wait for the database and for locks, and
// throw ApiError to refuse.
class Kinesis {
 public:
  explicit Kinesis(Context& context) : context_(context) {}

  void create(const KinesisArn& arn, KinesisSettings settings);
  // `edit` may throw to refuse, and must leave the number of shards alone.
  void change(const KinesisArn& arn, const std::function<void(KinesisSettings&)>& edit);
  void remove(const KinesisArn& arn);
  KinesisStream describe(const KinesisArn& arn);
  // Up to `limit` streams whose names follow `after`, ascending.
  std::vector<KinesisStream> list(const Namespace& owner, const std::string& after,
                                  std::size_t limit);

  // Stores all of the records in one commit. A dry run only checks them.
  std::vector<KinesisReceipt> put(const KinesisArn& arn, std::vector<KinesisPut> puts,
                                  bool is_dry_run = false);

  std::string iterator(const KinesisIteratorRequest& request);
  // With a limit of 0, gives an empty page. An observer is spared the empty pages of --realistic.
  KinesisPage records(const Namespace& caller, std::string_view iterator_text, std::size_t limit,
                      bool is_observer = false);

  void enable_destination(const DestinationRequest& request);
  void update_destination(const DestinationRequest& request);
  void disable_destination(const DestinationRequest& request);

 private:
  Context& context_;
};

}  // namespace freshet::engine
