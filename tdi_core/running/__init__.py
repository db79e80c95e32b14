"""How long work is run: on threads or on a cluster, and with word of its progress."""
