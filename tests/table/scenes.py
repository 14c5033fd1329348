"""Small scenes for the table's tests."""


def scene(map=None, rules="pf1-house", **keys):
    """Keys that are mappings with a `side` are creatures."""
    creatures = {name: keys.pop(name) for name in list(keys) if isinstance(keys[name], dict) and "side" in keys[name]}
    drawing = {"map": "\n".join(map.split()) + "\n" if isinstance(map, str) else map} if map else {}
    return {"rules": rules, **drawing, "creatures": creatures, **keys}


def hero(x, y, **keys):
    return {"side": "party", "at": [x, y], **keys}


def foe(x, y, **keys):
    return {"side": "watch", "at": [x, y], **keys}


# A passage that a guard in the room below can see into only through one doorway, at [6, 2].
PASSAGE = """
    ##############
    #............#
    ######.#######
    ######.#######
    ######.#######
    ######.#######
    ######.#######
    ##############
"""
DEAF = {"traits": ["deafened"]}
UNSEEN = {"traits": ["greater-invisibility"], "hiding": 900}


def passage(**more):
    return scene(PASSAGE, rogue=hero(1, 1, **DEAF), guard=foe(6, 6, label="a guard", **DEAF), **more)
