"""What each character knows, and all that a player's link can see and do."""
