"""Every argument of every public call, given something of the wrong type or shape."""

import inspect

import numpy as np
import pytest
from shapes import DOWN, HALVES, PAIR, PAIR_TRIANGLES, SQUARE, cloth, scene

import planar_dat
from planar_dat import InputError, Truncator, World

SLIPS = ["oops", None, np.ones((2, 7)), [[1], [2, 3]], {"a": 1}, object(), 1j, 10**400, b"\xff"]
SETTINGS = ("gamma", "radius_cap", "sweeps", "lock_rounds", "guard_triangles", "threads")
MESH = {"positions": PAIR, "triangles": PAIR_TRIANGLES}
SCENE = scene(
    cloth(pins=[{"vertices": [0], "steered": True}]),
    {"type": "animated", "positions": SQUARE - [0, 0, 1], "triangles": HALVES, "steered": True},
)


def calls():
    """Each with good arguments, and the keywords that its signature does not name."""
    world, truncator = World(SCENE), Truncator(**MESH, query_radius=0.1)
    return {
        "World": (World, {"scene": SCENE}, ("dt", "gravity", "bodies")),
        "step": (world.step, {}, ()),
        "body": (world.body, {"body": 0}, ()),
        "move_pins": (world.move_pins, {"body": 0, "positions": SQUARE[:1]}, ()),
        "animate": (world.animate, {"body": 1, "positions": SQUARE - [0, 0, 1]}, ()),
        "set_motor": (world.set_motor, {"joint": 0, "speed": 1, "torque": 1}, ()),
        "move": (world.move, {"displacements": world.velocities}, ()),
        "set_state": (world.set_state, {"positions": world.positions, "velocities": world.velocities}, ()),
        "restore": (world.restore, {"snapshot": world.save()}, ()),
        "Truncator": (Truncator, MESH | {"query_radius": 0.1}, SETTINGS),
        "__call__": (truncator.__call__, {"positions": PAIR, "displacements": DOWN}, ()),
        "truncate": (planar_dat.truncate, MESH | {"displacements": DOWN, "query_radius": 0.1}, ()),
        "audit": (planar_dat.audit, MESH, ()),
        "retention": (planar_dat.retention, {"ours": (), "size": "smoke"}, ("soups", "protocol")),
    }


def test_the_list_has_every_call_that_takes_an_argument():
    members = {name: getattr(planar_dat, name) for name in planar_dat.__all__} | vars(World) | vars(Truncator)
    for name, member in members.items():
        if inspect.isfunction(member) and name[0] != "_" and set(inspect.signature(member).parameters) - {"self"}:
            assert name in calls()


@pytest.mark.parametrize("name", calls())
def test_a_slip_is_refused_by_the_name_of_its_argument(name):
    call, good, more = calls()[name]
    parameters = inspect.signature(call).parameters
    wrong = []
    for key in [*(key for key, own in parameters.items() if own.kind != own.VAR_KEYWORD), *more]:
        for slip in SLIPS:
            may_be_none = (key in parameters and parameters[key].default is None) or key == "triangles"
            if (slip is None and may_be_none) or (isinstance(slip, str) and key in ("scene", "body")):
                continue
            try:
                call(**good | {key: slip})
                wrong.append(f"{key}={slip!r:.20} is accepted")
            except Exception as error:
                if not isinstance(error, InputError) or key not in str(error):
                    wrong.append(f"{key}={slip!r:.20} gives {error!r}")
    assert not wrong


def test_an_integer_must_be_whole_and_fit():
    with pytest.raises(InputError, match=r"count is 1\.5, expected an integer"):
        World(SCENE).step(1.5)
    with pytest.raises(InputError, match="threads is 4294967297, expected a smaller integer"):
        World(SCENE, threads=2**32 + 1)
    with pytest.raises(InputError, match="memory_limit is -1, expected"):
        World(SCENE, memory_limit=-1)


def test_the_numbers_of_numpy_serve():
    world = World(SCENE, threads=np.int8(1), audit_legs=np.True_)
    world.step(np.array(2))
    world.restore(bytearray(world.save()))
    assert world.steps_taken == 2
    assert Truncator(**MESH, query_radius=np.array(0.1), gamma=np.float16(0.5))(PAIR, DOWN)[0, 2] > 0
