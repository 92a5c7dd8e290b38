freshet_layer(api USES engine)
