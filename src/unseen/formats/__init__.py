"""Files in and out: scenes, maps and creatures."""
