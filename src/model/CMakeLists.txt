freshet_layer(model USES base)
