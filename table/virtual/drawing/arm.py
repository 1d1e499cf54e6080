"""A player's arm."""

from table.virtual.drawing.solids import Limb, rod

_SKIN, _SLEEVE, _CUFF = (214, 166, 138), (70, 84, 112), (56, 66, 90)


def arm(length: float) -> list[Limb]:
    """Fingertips at the origin, and the elbow `length` away towards -y."""
    limbs = [
        Limb(((3, -72, 30), (2, -112, 36)), (36, 26), _SKIN),
        Limb(((2, -112, 36), (8, -190, 40)), (26, 30), _SKIN),
        rod((8, -190, 42), (9, -200, 43), 35, _CUFF),
        Limb(((10, -215, 45), (40, -max(length, 300), 80)), (38, 48), _SLEEVE),
        Limb(((-14, -92, 32), (-44, -62, 22)), (16, 10), _SKIN),
        Limb(((-44, -62, 22), (-46, -32, 8)), (10, 8), _SKIN),
    ]
    for across, short in ((-17, 4), (0, 0), (16, 6), (30, 20)):
        knuckle, joint = (across, -52 - short / 3, 38), (across * 1.15, -22 - short, 30)
        limbs += [
            Limb((knuckle, joint), (10, 8.5), _SKIN),
            Limb((joint, (across * 1.1, 6 - short, 8)), (8.5, 7), _SKIN),
        ]
    return limbs
