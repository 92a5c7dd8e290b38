freshet_layer(sqlite USES storage HIDES platform PRIVATE PkgConfig::sqlite Threads::Threads)
