# By night, a scout keeps watch in a manor's hedge while a rogue slips through the kitchen to the strongroom.
# No dice are given, so each run goes differently. `--seed` repeats one.
title: The manor heist
rules: pf1-house
map: manor.dd2vtt
light: dim
areas:
  - kind: foliage           # hedges
    squares: [[3, 4], [3, 5], [3, 6], [3, 7], [4, 7], [5, 7], [8, 7], [9, 7], [10, 7], [7, 3], [8, 3], [9, 3], [10, 3],
              [3, 12], [4, 12], [5, 12], [8, 12], [9, 12], [8, 13], [8, 14], [8, 15], [8, 18], [9, 18], [10, 18]]
  - {kind: noisy, from: [2, 9], to: [11, 10]}     # the gravel drive
  - {kind: noisy, from: [5, 8], to: [8, 11]}
  - {kind: noisy, from: [10, 11], to: [10, 16]}
  - {kind: noisy, at: [11, 16]}                   # the kitchen step
  - {kind: low, from: [6, 9], to: [7, 10]}        # the fountain
  - kind: low               # tables and crates
    squares: [[14, 3], [15, 3], [14, 16], [15, 16], [16, 16], [24, 5], [25, 5], [23, 15], [24, 15], [24, 17], [26, 16],
              [27, 16], [27, 18], [28, 18], [12, 18], [11, 14], [1, 13], [23, 11]]
  - {kind: dark, from: [21, 9], to: [28, 18]}     # no windows here
creatures:
  rogue:
    {side: party, at: [8, 17], stealth: 13, perception: 6, senses: {darkvision: 60 ft}, traits: [swift-sneak], hiding: 24}
  scout:
    {side: party, at: [8, 18], stealth: 13, perception: 8, senses: {low-light: true}, hiding: 22}
  watchman:
    {side: house, label: a watchman, at: [9, 5], perception: 3, carries: torch, patrol: [[4, 3], [4, 9], [9, 9], [9, 5]]}
  sentry:
    {side: house, label: a sentry, at: [20, 13], perception: 4, patrol: [{at: [20, 2], wait: 1}, [20, 16]], patrol_pace: 20 ft}
  cook:
    {side: house, label: the cook, at: [17, 15], perception: 1, traits: [asleep]}
  captain:
    {side: house, label: the captain, at: [16, 3], perception: 6, traits: [distracted]}
  hound:
    {side: house, label: a hound, at: [15, 10], size: small, perception: 8, senses: {scent: 15 ft, low-light: true}, traits: [asleep]}
script:
  - {who: scout, do: noise, at: [2, 9], dc: 0, note: a pebble against the gate}
  - {who: rogue, do: sneak, to: [11, 17], note: along the hedge}
  - {who: rogue, do: open, at: [12, 16]}
  - {do: end_round}
  - {who: rogue, do: sneak, to: [13, 17], note: over the gravel and into the kitchen}
  - {who: rogue, do: sneak, to: [18, 17], note: quickly past the sleeping cook}
  - {do: end_round}
  - {who: rogue, do: open, at: [19, 17]}
  - {who: rogue, do: sneak, to: [20, 17], note: while the sentry is at the far end}
  - {do: end_round}
  - {who: rogue, do: open, at: [21, 17]}
  - {who: rogue, do: sneak, to: [22, 14], note: between the crates}
  - {do: end_round}
  - {who: rogue, do: open, at: [22, 13]}
  - {who: rogue, do: sneak, to: [22, 9], note: through the pantry}
  - {do: end_round}
  - {who: rogue, do: open, at: [22, 8]}
  - {who: rogue, do: sneak, to: [26, 8], note: along the study wall}
  - {do: end_round}
  - {who: rogue, do: open, at: [26, 9], note: the strongroom's lock}
  - {who: rogue, do: sneak, to: [27, 10], note: to the chest}
