freshet_layer(s3 USES base PRIVATE ZLIB::ZLIB PkgConfig::zstd)
