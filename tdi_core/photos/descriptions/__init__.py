"""What each photo shows, in words: annotations, themes and daylight."""
