"""What visitors photograph and say at your attractions."""
