"""Where episodes are played: the interface, and its Prolog and Gymnasium implementations."""
