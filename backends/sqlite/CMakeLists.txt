freshet_layer(sqlite USES storage PRIVATE PkgConfig::sqlite Threads::Threads)
