# Two thieves cross a manor's garden by night, slip through the kitchen and make for the strongroom.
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
  - {kind: low, from: [6, 9], to: [7, 10]}        # the fountain
  - kind: low               # tables and crates
    squares: [[14, 3], [15, 3], [14, 16], [15, 16], [16, 16], [24, 5], [25, 5], [23, 15], [24, 15], [24, 17], [26, 16],
              [27, 16], [27, 18], [28, 18], [12, 18], [11, 14], [1, 13], [23, 11]]
  - {kind: dark, from: [21, 9], to: [28, 18]}     # no windows here
creatures:
  rogue:
    {side: party, at: [7, 16], stealth: 14, perception: 6, senses: {darkvision: 60 ft}, hiding: 24}
  scout:
    {side: party, at: [6, 17], stealth: 13, perception: 8, senses: {low-light: true}, hiding: 22}
  watchman:
    {side: house, label: a watchman, at: [9, 9], perception: 3, carries: torch, patrol: [[9, 9], [9, 5], [4, 3], [4, 9]]}
  sentry:
    {side: house, label: a sentry, at: [20, 9], perception: 4, patrol: [[20, 9], {at: [20, 2], wait: 1}, [20, 13]], patrol_pace: 20 ft}
  cook:
    {side: house, label: the cook, at: [17, 15], perception: 1, traits: [asleep]}
  captain:
    {side: house, label: the captain, at: [16, 3], perception: 6, traits: [distracted]}
  hound:
    {side: house, label: a hound, at: [15, 10], size: small, perception: 8, senses: {scent: 15 ft, low-light: true}, traits: [asleep]}
script:
  - {who: scout, do: noise, at: [3, 9], dc: 0, note: a pebble against the gate}
  - {who: scout, do: sneak, to: [9, 17]}
  - {who: rogue, do: sneak, to: [9, 16]}
  - {who: rogue, do: sneak, path: [[10, 17], [11, 17], [11, 16]], note: round the gravel}
  - {do: end_round}
  - {who: rogue, do: open, at: [12, 16]}
  - {who: rogue, do: sneak, to: [13, 17]}
  - {who: scout, do: sneak, to: [11, 17], note: to keep watch}
  - {do: end_round}
  - {who: rogue, do: sneak, to: [18, 17], note: past the sleeping cook}
  - {who: rogue, do: open, at: [19, 17]}
  - {do: end_round}
  - {who: rogue, do: sneak, to: [20, 17]}
  - {who: rogue, do: open, at: [21, 17]}
  - {do: end_round}
  - {who: rogue, do: sneak, to: [22, 14]}
  - {who: rogue, do: open, at: [22, 13]}
