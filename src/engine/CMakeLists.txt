# Lowest first. The layers above `txn` hide it, so no code outside the engine can include the
# engine's Context, open a transaction or read a stored byte.
freshet_layer(engine_options FILES options.hpp observer.hpp USES base)
freshet_layer(engine_schema FOLDER schema USES engine_options model s3)
freshet_layer(engine_format FOLDER format
  USES engine_schema expression storage
  PRIVATE nlohmann_json::nlohmann_json)
freshet_layer(engine_txn FOLDER txn USES engine_format)
freshet_layer(engine_read FOLDER read USES engine_schema expression HIDES engine_txn)
freshet_layer(engine_vectors FOLDER vectors
  USES engine_schema expression
  HIDES engine_txn engine_read)
freshet_layer(engine_streams FOLDER streams USES engine_schema HIDES engine_txn)
freshet_layer(engine_write FOLDER write
  USES engine_schema expression
  HIDES engine_txn engine_streams
  PRIVATE Threads::Threads)
freshet_layer(engine_partiql FOLDER partiql USES engine_read engine_write)
freshet_layer(engine_catalog FOLDER catalog
  USES engine_schema
  HIDES engine_txn engine_streams engine_write)
freshet_layer(engine_kinesis FOLDER kinesis
  USES engine_streams
  HIDES engine_txn engine_write engine_catalog)
freshet_layer(engine_snapshots FOLDER snapshots
  USES model
  HIDES engine_txn engine_write engine_streams engine_catalog)
freshet_layer(engine_transfers FOLDER transfers
  USES engine_schema
  HIDES engine_txn engine_read engine_write engine_catalog)
freshet_layer(engine_jobs FOLDER jobs
  USES engine_options
  HIDES engine_txn engine_write engine_streams engine_catalog engine_transfers
  PRIVATE Threads::Threads)
freshet_layer(engine_upgrade FOLDER upgrade
  USES storage
  HIDES engine_format
  PRIVATE nlohmann_json::nlohmann_json)
freshet_layer(engine_check FOLDER check USES model storage HIDES engine_format)

freshet_layer(engine FILES engine.hpp engine.cpp
  USES engine_catalog engine_read engine_write engine_partiql engine_streams engine_jobs
       engine_vectors engine_snapshots engine_transfers engine_kinesis
  HIDES engine_txn)
