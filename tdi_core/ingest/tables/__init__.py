"""Table files to reviews, and to rows about photos."""
