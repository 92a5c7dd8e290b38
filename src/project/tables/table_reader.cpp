#include "project/tables/table_reader.hpp"

#include <set>

#include <fmt/format.h>

#include "project/tables/capacity.hpp"
#include "project/tables/properties.hpp"
#include "project/template/scope.hpp"
#include "project/template/workspace.hpp"

namespace freshet::project {
namespace {

using client::Json;

constexpr std::int64_t default_recovery_days = 35;

// Reads a list of maps, each with an AttributeName and one more text.
Json list_of_pairs(Properties& from, const std::string& list, const std::string& second) {
  Json pairs = Json::array();
  for (Properties& element : from.maps(list)) {
    Json& pair = pairs.emplace_back();
    pair["AttributeName"] = element["AttributeName"].text();
    pair[second] = element[second].text();
  }
  return pairs;
}

Json read_key_schema(Properties& from) {
  if (const Value key = from["KeySchema"]; !key) key.fail("is missing");
  return list_of_pairs(from, "KeySchema", "KeyType");
}

Json read_index(Properties& index) {
  Json read;
  read["IndexName"] = index["IndexName"].text();
  Properties& projection = index.map("Projection");
  read["Projection"]["ProjectionType"] = projection["ProjectionType"].text();
  for (const Value& name : projection["NonKeyAttributes"].items()) {
    read["Projection"]["NonKeyAttributes"].push_back(name.text());
  }
  return read;
}

Json read_secondary_index(Properties& index) {
  Json read = read_index(index);
  read["KeySchema"] = read_key_schema(index);
  return read;
}

Json read_vector_index(Properties& index) {
  Json read = read_index(index);
  read["VectorAttribute"]["AttributeName"] = index.map("VectorAttribute")["AttributeName"].text();
  read["Dimensions"] = index["Dimensions"].integer().value_or(0);
  read["DistanceFunction"] = index["DistanceFunction"].text();
  const Json schema = list_of_pairs(index, "SearchSchema", "SearchSchemaElementType");
  if (!schema.empty()) read["SearchSchema"] = schema;
  return read;
}

void ignore_insights(Properties& from) {
  constexpr const char* insights = "ContributorInsightsSpecification";
  const Value enabled = from[insights]["Enabled"];
  if (enabled.unknown() || enabled.boolean() == true) {
    from.ignore(insights, "Freshet counts no keys");
  }
}

class TableReader {
 public:
  TableReader(const Resource& resource, Scope& scope)
      : scope_(scope), table_(resource.properties(), resource.logical_id, scope.workspace()) {
    const Value name = table_["TableName"];
    request_["TableName"] = (name ? name : scope.table_name(resource.logical_id)).text();
  }

  TableSettings table() {
    read_schema();
    const bool on_demand = read_billing_mode();
    read_capacity(table_, on_demand, request_);
    for (Properties& index : table_.maps("GlobalSecondaryIndexes")) {
      read_capacity(index, on_demand, add_global_index(index));
      ignore_insights(index);
    }
    read_encryption(table_.map("SSESpecification"), nullptr);
    read_regional_settings(table_);
    table_.ignore("ImportSourceSpecification",
                  "a template cannot import; use --seed, or ImportTable");
    return finish();
  }

  TableSettings global_table(Replicas& others) {
    read_schema();
    const TableSettings schema = settings_;
    const auto replicas = table_.maps("Replicas");
    Properties& local = local_replica(replicas);
    for (Properties& replica : replicas) {
      if (is_here(replica)) continue;
      replica.if_known("a replica", [&] {
        const std::string region = replica["Region"].text();
        read_replica(replica);
        others.by_region[region] = settings_;
      });
      settings_ = schema;
    }
    read_replica(local);
    read_consistency(others, is_here(local));
    table_.ignore("GlobalTableSourceArn", "Freshet has no replicas in other accounts");
    return finish();
  }

  // SAM's defaults are a key named id, and billing on demand.
  TableSettings simple_table() {
    Properties& key = table_.map("PrimaryKey");
    const std::string name = key ? key["Name"].text() : "id";
    const std::string type = key["Type"].optional_text().value_or("String");
    if (type != "String" && type != "Number" && type != "Binary") {
      key["Type"].fail("must be String, Number or Binary");
    }
    add_key(name, type.substr(0, 1), "HASH");

    const bool on_demand = !table_["ProvisionedThroughput"];
    request_["BillingMode"] = on_demand ? "PAY_PER_REQUEST" : "PROVISIONED";
    read_capacity(table_, on_demand, request_);
    Properties globals(scope_.stack().root["Globals"]["SimpleTable"], "Globals",
                       scope_.workspace());
    read_encryption((table_["SSESpecification"] ? table_ : globals).map("SSESpecification"),
                    nullptr);
    read_recovery(table_);
    read_tags(table_);
    return finish();
  }

 private:
  TableSettings finish() {
    table_.warn_of_unread();
    return std::move(settings_);
  }

  // What a Table and a GlobalTable write alike, and a local table cannot do without.
  void read_schema() {
    if (table_["KeySchema"]["HashKeyElement"].kind() == Kind::Map) {
      read_key_elements();
    } else {
      request_["KeySchema"] = read_key_schema(table_);
      request_["AttributeDefinitions"] =
          list_of_pairs(table_, "AttributeDefinitions", "AttributeType");
    }
    for (Properties& index : table_.maps("LocalSecondaryIndexes")) {
      request_["LocalSecondaryIndexes"].push_back(read_secondary_index(index));
    }
    for (Properties& index : table_.maps("VectorIndexes")) {
      request_["VectorIndexes"].push_back(read_vector_index(index));
    }

    // StreamEnabled is the API's, but templates that are only ever run locally do have it.
    Properties& stream = table_.map("StreamSpecification");
    if (const Value view = stream["StreamViewType"];
        stream && stream["StreamEnabled"].boolean() != false) {
      request_["StreamSpecification"] = {{"StreamEnabled", true}, {"StreamViewType", view.text()}};
    }
    for (const char* name : {"ResourcePolicy", "Tags"}) {
      stream.ignore(name, "a stream has no policy or tags in Freshet");
    }

    Properties& expiry = table_.map("TimeToLiveSpecification");
    if (const Value attribute = expiry["AttributeName"]; expiry && read_switch(expiry["Enabled"])) {
      settings_.expiry_attribute = attribute.text();
    }
  }

  // CloudFormation still takes the form of key that it had before tables had indexes.
  void read_key_elements() {
    Properties& schema = table_.map("KeySchema");
    for (const auto& [element, role] :
         {std::pair{"HashKeyElement", "HASH"}, std::pair{"RangeKeyElement", "RANGE"}}) {
      if (Properties& key = schema.map(element)) {
        add_key(key["AttributeName"].text(), key["AttributeType"].text(), role);
      }
    }
  }

  void add_key(const std::string& name, const std::string& type, const char* role) {
    request_["AttributeDefinitions"].push_back({{"AttributeName", name}, {"AttributeType", type}});
    request_["KeySchema"].push_back({{"AttributeName", name}, {"KeyType", role}});
  }

  static bool read_switch(const Value& value) {
    if (!value) value.fail("is missing");
    return *value.boolean();
  }

  // Gives whether the table is on demand, which it is if its mode is unknown.
  bool read_billing_mode() {
    std::string mode = "PAY_PER_REQUEST";
    table_.if_known("BillingMode",
                    [&] { mode = table_["BillingMode"].optional_text().value_or("PROVISIONED"); });
    request_["BillingMode"] = mode;
    return mode == "PAY_PER_REQUEST";
  }

  Json& add_global_index(Properties& index) {
    return request_["GlobalSecondaryIndexes"].emplace_back(read_secondary_index(index));
  }

  bool is_here(Properties& replica) {
    return replica && replica["Region"].text_or_placeholder() == scope_.workspace().owner().region;
  }

  // The replica in the project's region or, if there is none, the first. Seeds and handlers need
  // the table in that region.
  Properties& local_replica(const std::vector<std::reference_wrapper<Properties>>& replicas) {
    for (Properties& replica : replicas) {
      if (is_here(replica)) return replica;
    }
    if (replicas.empty()) return nothing_;
    scope_.workspace().warn(
        table_["Replicas"].origin(),
        fmt::format(
            "no replica of {} is in {}, so it is made there too, with the settings of the first",
            client::text_at(request_, {"TableName"}), scope_.workspace().owner().region));
    return replicas.front();
  }

  // Adds to the schema all that may differ between regions.
  void read_replica(Properties& replica) {
    const bool on_demand = read_billing_mode();
    read_global_capacity(table_, replica, on_demand, request_);
    const auto replica_indexes = replica.maps("GlobalSecondaryIndexes");
    for (Properties& index : table_.maps("GlobalSecondaryIndexes")) {
      Properties* in_replica = &nothing_;
      for (Properties& candidate : replica_indexes) {
        if (candidate["IndexName"].text() == index["IndexName"].text()) in_replica = &candidate;
      }
      read_global_capacity(index, *in_replica, on_demand, add_global_index(index));
      ignore_insights(*in_replica);
    }
    read_encryption(table_.map("SSESpecification"), &replica.map("SSESpecification"));
    read_regional_settings(replica);
    replica.ignore("ReplicaStreamSpecification", "a stream has no policy or tags in Freshet");
  }

  void read_consistency(Replicas& others, bool has_local_replica) {
    if (!has_local_replica) {
      for (const char* name : {"GlobalTableWitnesses", "MultiRegionConsistency"}) {
        table_.ignore(name, "the table has one region more here than it would on AWS");
      }
      return;
    }
    table_.if_known("MultiRegionConsistency", [&] {
      for (Properties& witness : table_.maps("GlobalTableWitnesses"))
        others.witness = witness["Region"].text();
      others.is_strong = table_["MultiRegionConsistency"].optional_text() == "STRONG";
    });
  }

  void read_destination(Properties& from) {
    from.if_known("KinesisStreamSpecification", [&] {
      Properties& kinesis = from.map("KinesisStreamSpecification");
      if (!kinesis) return;
      const std::string precision =
          kinesis["ApproximateCreationDateTimePrecision"].optional_text().value_or("");
      const std::string arn = kinesis["StreamArn"].text();
      settings_.destination = {arn, precision};
    });
  }

  // A GlobalTable names the key in its replica.
  void read_encryption(Properties& encryption, Properties* replica) {
    Properties& holder = replica != nullptr ? *replica : encryption;
    const Value type = encryption["SSEType"];
    const Value key = holder["KMSMasterKeyId"];
    encryption.if_known("SSESpecification", [&] {
      if (encryption["SSEEnabled"].boolean() != true) return;
      Json read = {{"Enabled", true}, {"SSEType", type.optional_text().value_or("KMS")}};
      holder.if_known("KMSMasterKeyId", [&] {
        if (key) read["KMSMasterKeyId"] = key.text();
      });
      request_["SSESpecification"] = read;
    });
  }

  // What a Table has at its top, and a GlobalTable in each replica.
  void read_regional_settings(Properties& from) {
    from.if_known("TableClass", [&] {
      if (const auto name = from["TableClass"].optional_text()) request_["TableClass"] = *name;
    });
    from.if_known("DeletionProtectionEnabled", [&] {
      if (from["DeletionProtectionEnabled"].boolean() == true) {
        request_["DeletionProtectionEnabled"] = true;
      }
    });
    from.if_known("ResourcePolicy", [&] {
      const Value policy = from.map("ResourcePolicy")["PolicyDocument"];
      if (!policy) return;
      const bool is_text = policy.kind() == Kind::Text;
      const std::string text = is_text ? policy.text() : client::json_text(policy.json());
      request_["ResourcePolicy"] = text;
    });
    read_recovery(from);
    read_tags(from);
    read_destination(from);
    ignore_insights(from);
  }

  void read_recovery(Properties& from) {
    from.if_known("PointInTimeRecoverySpecification", [&] {
      Properties& recovery = from.map("PointInTimeRecoverySpecification");
      const Value days = recovery["RecoveryPeriodInDays"];
      if (recovery["PointInTimeRecoveryEnabled"].boolean() != true) return;
      settings_.recovery_days = days.integer().value_or(default_recovery_days);
    });
  }

  // SAM writes tags as a map, and CloudFormation as a list.
  void read_tags(Properties& from) {
    std::set<std::string> keys;
    const auto add = [&](const std::string& key, const Value& value) {
      from.if_known("the tag " + key, [&] {
        const std::string text = value.optional_text().value_or("");
        // The API refuses a repeated key, but templates that AWS publishes have them.
        if (keys.insert(key).second) {
          request_["Tags"].push_back({{"Key", key}, {"Value", text}});
        } else {
          from.warn(value.origin(), "a second tag " + key, "a key can have only one value");
        }
      });
    };
    from.if_known("Tags", [&] {
      const Value tags = from["Tags"];
      if (tags.kind() == Kind::Map) {
        for (const std::string& key : tags.names()) add(key, tags[key]);
      } else {
        for (const Value& tag : tags.items()) add(tag["Key"].text(), tag["Value"]);
      }
    });
  }

  Scope& scope_;
  Properties table_;
  Properties nothing_{{}, "", scope_.workspace()};
  TableSettings settings_;
  Json& request_ = settings_.request;
};

// AWS turns this on with the first replica, and it cannot then be turned off.
void add_stream_for_replicas(DeclaredTable& table) {
  if (table.replicas.by_region.empty() || table.replicas.is_strong || table.has_stream()) return;
  table.settings.request["StreamSpecification"] = {{"StreamEnabled", true},
                                                   {"StreamViewType", "NEW_AND_OLD_IMAGES"}};
}

}  // namespace

void read_custom_replica(const Resource& resource, Scope& scope,
                         std::vector<DeclaredTable>& tables) {
  const Value name = resource.properties()["TableName"];
  const Value region = resource.properties()["Region"];
  const auto table =
      std::ranges::find(tables, name ? name.text_or_placeholder() : "", &DeclaredTable::name);
  if (table == tables.end() || region.kind() != Kind::Text) {
    scope.workspace().warn(resource.body.origin(),
                           resource.logical_id + " is ignored: its table or its region is unknown");
    return;
  }
  if (region.text() == scope.workspace().owner().region) return;
  table->replicas.by_region[region.text()] = table->settings.for_new_replica();
  add_stream_for_replicas(*table);
}

DeclaredTable read_table(const Resource& resource, Scope& scope) {
  resource.require_condition();
  TableReader reader(resource, scope);
  DeclaredTable table{
      .logical_id = resource.logical_id, .stack = &scope.stack(), .origin = resource.body.origin()};
  if (resource.type == "AWS::Serverless::SimpleTable") {
    table.settings = reader.simple_table();
  } else if (resource.type == "AWS::DynamoDB::GlobalTable") {
    table.settings = reader.global_table(table.replicas);
    add_stream_for_replicas(table);
  } else {
    table.settings = reader.table();
  }
  table.name = client::text_at(table.settings.request, {"TableName"});
  return table;
}

}  // namespace freshet::project
