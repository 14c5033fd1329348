"""The browser table: games that are stored as they are played, the GM's screen and each player's."""
