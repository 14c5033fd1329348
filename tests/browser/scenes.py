"""Scenes whose outcomes do not hang on the dice."""

# The guard can see the hall's west end only through the doorway at [6, 3].
HALL = """
rules: pf1-house
map: |
  ##############
  #:::::#......#
  #:::::#......#
  #............#
  #:::::#......#
  #:::::########
  #:::::+:::::.#
  ##############
creatures:
  wren: {side: party, at: [2, 1], stealth: 40, hiding: 50}
  moss: {side: party, at: [1, 1], stealth: 40, hiding: 50}
  guard: {side: watch, label: a guard, at: [12, 3], perception: -10}
  lurker: {side: watch, at: [11, 6], perception: -20, stealth: 60, hiding: 70}
  relief: {side: watch, at: [12, 1], offstage: true}
"""
