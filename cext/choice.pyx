"""The strategies of exploration. The code is in the .pxd, so that it is inlined."""
