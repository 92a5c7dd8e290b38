freshet_layer(auth USES model http PRIVATE OpenSSL::Crypto)
