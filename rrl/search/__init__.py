"""Search over a `Simulator`: enumeration, best-first search, and the values of what they find."""
