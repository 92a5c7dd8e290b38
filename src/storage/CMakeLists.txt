freshet_layer(storage USES base)
freshet_embed(freshet_storage freshet::storage::migration_files
  ${PROJECT_SOURCE_DIR}/migrations/*.sql ${PROJECT_SOURCE_DIR}/data_migrations/*.sql)
