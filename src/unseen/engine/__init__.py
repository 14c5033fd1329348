"""The procedure that turns a step into its checks, in order, and play, which rolls the dice for them."""
