"""Files in and out: scenes, and the maps and creatures of other tools."""
