import gc
import os
import signal
import threading
import weakref

import numpy as np
import pytest
from shapes import HALVES, PAIR, PLANE, SQUARE, TET, cloth, scene

from planar_dat import ContactError, InputError, StepWarning, World

UP = np.array([0, 0, 1])


@pytest.mark.parametrize("solver", ["converged", "vbd"])
def test_a_free_fall_is_backward_eulers(solver):
    world = World(scene(cloth(), solver=solver))
    first = world.positions
    world.step()
    world.step(9)
    assert (world.steps_taken, world.time) == (10, pytest.approx(0.1)) and (first == SQUARE).all()
    assert world.positions == pytest.approx(SQUARE - UP * 9.81 * 0.01**2 * 55, abs=1e-5)
    assert world.velocities[:, 2] == pytest.approx(-0.981, rel=1e-3)
    assert world.measure().momentum[2] == pytest.approx(-0.981 * 0.002, rel=1e-3)


def test_forces_balance_the_weight():
    world = World(scene(cloth(translate=0.003 * UP, name="sheet"), PLANE))
    world.step(30)
    weight = 9.81 * world.measure_bodies()[0].mass
    assert world.contact_forces[:, 2] == pytest.approx([weight, -weight], rel=0.02)
    assert world.forces[world.body("sheet").vertices, 2].sum() == pytest.approx(weight, rel=0.02)
    assert world.audit() and [body.type for body in world.bodies] == ["cloth", "plane"]


def test_a_rod_comes_to_rest_on_cloth():
    line = np.linspace([0.02, 0.03, 0.01], [0.08, 0.06, 0.01], 5)
    rod = {"type": "rod", "positions": line, "segments": [[i, i + 1] for i in range(4)], "radius": 0.002}
    world = World(scene(cloth(pinned=range(4)), rod | {"material": "rubber"}), audit_legs=True)
    world.step(20)
    assert (world.segments[0] == [4, 5]).all() and world.audit()
    assert world.positions[4:, 2] == pytest.approx(0.0035, abs=0.002)
    assert world.contact_forces[1, 2] == pytest.approx(9.81 * world.measure_bodies()[1].mass, rel=0.05)


def test_pins_and_animated_bodies_go_where_they_are_told():
    pins = [{"vertices": [3], "steered": True}, {"vertices": [2]}, {"box": [[0, 0, 0], [1, 0, 0]], "steered": True}]
    puppet = {"type": "animated", "positions": SQUARE, "triangles": HALVES, "translate": UP}
    film = puppet | {"frames": np.array([SQUARE, SQUARE + UP]), "frame_rate": 10}
    world = World(scene(puppet | {"steered": True}, cloth(name="sheet", pins=pins), film))
    gc.collect()
    assert world.body("sheet").steered.tolist() == [3, 0, 1]
    due = SQUARE + np.outer([1, 2, 0, 3], 0.001 * UP)
    world.move_pins("sheet", due[[3, 0, 1]])
    world.animate(0, 2 * SQUARE + UP)
    world.step(2)
    assert world.positions == pytest.approx(np.vstack([2 * SQUARE + UP, due, SQUARE + 1.2 * UP]), abs=1e-6)
    for call, cause in [
        (lambda: world.move_pins(0, SQUARE), "no steered pins"),
        (lambda: world.move_pins(1, SQUARE), r"expected \[3, 3\]"),
        (lambda: world.animate(1, SQUARE), "body 1 is not an animated body"),
        (lambda: world.animate(2, SQUARE), "follows its frames"),
        (lambda: world.body("shet"), "0 bodies are called 'shet'"),
        (lambda: world.set_motor(0, 1, 1), "joint 0 is not a hinge"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()


def test_a_motor_turns_its_hinge():
    arm = {"type": "rigid", "positions": TET, "tets": [[0, 1, 2, 3]], "density": 100}
    world = World(scene(arm, joints=[{"type": "hinge", "body": 0, "anchor": [0, 0, 0], "axis": UP}]))
    world.set_motor(0, speed=2, torque=1)
    world.step(10)
    assert world.measure_joints()[0].angle == pytest.approx(0.2, rel=0.02)


def landing(**keys):
    film = {"type": "animated", "positions": 3 * SQUARE - [0.1, 0.1, 0], "triangles": HALVES, "frame_rate": 1}
    frames = [film["positions"], film["positions"] + [0.1, 0, 0.1]]
    return World(scene(cloth(translate=0.004 * UP), film | {"frames": frames}), **keys)


def test_a_restored_world_goes_on_with_the_same_bits():
    world, other = landing(), landing()
    world.step(5)
    saved = world.save()
    world.step(5)
    other.restore(saved)
    assert other.steps_taken == 5
    other.step(5)
    assert other.save() == world.save() != saved
    with pytest.raises(InputError, match="snapshot"):
        other.restore(saved[:-1])
    assert other.save() == world.save()


def test_a_snapshot_that_crosses_an_obstacle_is_refused():
    def beside(x, **keys):
        wall = {"type": "static", "positions": [[x, -1, -1], [x, 1, -1], [x, 0, -0.005]], "triangles": [[0, 1, 2]]}
        return World(scene(cloth(), wall), **keys)

    free, blocked = beside(1), beside(0.05)
    free.step(20)
    before = blocked.save()
    with pytest.raises(ContactError, match=r"of body 0 crosses the triangle of vertices .* of body 1"):
        blocked.restore(free.save())
    assert blocked.save() == before and blocked.steps_taken == 0
    for unguarded in beside(0.05, method="none"), beside(0.05, method=np.add):
        unguarded.restore(free.save())
        assert not unguarded.audit()


def test_vbd_warns_once_of_a_capped_and_unconverged_step():
    world = World(scene(cloth(name="sheet", velocity=10 * UP), solver="vbd", method="planar"))
    with pytest.warns(StepWarning) as caught:
        world.step(9)
    capped, unconverged = (str(warning.message) for warning in caught)
    assert "in step 1 the radius cap" in capped and 'use method="swept"' in capped and "--" not in capped
    assert "body 0 (sheet)" in unconverged and 'solver="converged" cures' in unconverged
    assert caught[0].filename == __file__


def test_a_script_that_lags_is_a_warning():
    press = {"type": "scripted", "name": "press", "positions": PAIR[3:] + 0.05 * UP, "triangles": [[0, 1, 2]]}
    world = World(scene(cloth(translate=0.002 * UP), press | {"velocity": -0.5 * UP}, PLANE))
    world.step(8)
    with pytest.warns(StepWarning, match=r"in step 16 body 1 \(press\) lags .* body 0 \(cloth\) holds it back"):
        world.step(8)


def test_a_state_or_a_move_from_outside():
    world = World(scene(cloth(translate=UP), PLANE))
    world.set_state(SQUARE + 0.01 * UP, 0 * SQUARE, steps_taken=7)
    world.move(np.tile(-UP, (4, 1)))
    assert world.steps_taken == 7 and (world.positions[:, 2] > 0).all() and (world.positions[:, 2] < 0.005).all()


def interrupt(world, steps):
    """The thread that sends the signal needs the GIL."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with none.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()
        world.step(steps)
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("solver", ["converged", "vbd"])
def test_ctrl_c_stops_endless_steps_and_leaves_no_trace(solver):
    world, again = (World(scene(cloth(pinned=[0, 1]), solver=solver)) for _ in range(2))
    interrupt(world, 10**15)
    world.step()
    again.step(world.steps_taken)
    assert world.save() == again.save()


def test_ctrl_c_undoes_a_long_step():
    sheets = [cloth(translate=0.002 * layer * UP) for layer in range(300)]
    world = World(scene(*sheets, iterations=10000))
    before = world.save()
    interrupt(world, 1)
    assert world.steps_taken == 0 and world.save() == before


def test_a_world_is_freed_with_its_last_reference():
    world = landing(method=np.add)
    world.step()
    gone = weakref.ref(world)
    del world
    assert gone() is None
