"""What is said about results, defined once for the pages and every report."""
