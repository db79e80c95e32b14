"""Photo files to previews, and the rows of tables to the photos that they mean."""
