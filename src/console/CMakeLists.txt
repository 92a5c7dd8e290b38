freshet_layer(console USES http)
freshet_embed(freshet_console freshet::console::files FROM . MATCHING *.html *.css *.js *.svg)
