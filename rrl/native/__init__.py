"""The compiled engine. Its sources are in cext/; the stubs here give its Python face."""
