freshet_layer(storage USES base)
freshet_embed(freshet_storage freshet::storage::migration_files
  FROM ${PROJECT_SOURCE_DIR}/migrations ${PROJECT_SOURCE_DIR}/data_migrations MATCHING *.sql)
