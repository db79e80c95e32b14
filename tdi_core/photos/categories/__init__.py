"""An attraction's photo categories: found, named and corrected."""
