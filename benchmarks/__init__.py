"""Quality and speed, measured beside the papers' recipes and the peers."""
