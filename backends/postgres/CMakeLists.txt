freshet_layer(postgres USES storage PRIVATE PkgConfig::pqxx Threads::Threads)
