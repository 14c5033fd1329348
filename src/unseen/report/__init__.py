"""Results for people: words and pictures."""
