"""The measures that score a split. The code is in the .pxd, so that it is inlined."""
