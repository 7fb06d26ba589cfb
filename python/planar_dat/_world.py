"""A scene in motion."""

import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
from _planar_dat.stats import BodyStats, JointStats, WorldStats
from numpy.typing import NDArray

from ._arrays import Array, Floats, Integers, Method, ask, floats, pointer, view
from ._audit import Audit, AuditedMesh, audit_of
from ._library import (
    ContactError,
    Handle,
    InputError,
    SceneWarning,
    StepWarning,
    Trap,
    check,
    check_binding,
    ffi,
    fields_of,
    lib,
    pass_on_warnings,
    text,
)
from ._meshes import convert
from ._scene import Tree, read_scene_file
from ._values import assign, choose, expect, flag, integer, real


@dataclass(frozen=True, eq=False)
class Body:
    """One body of a world."""

    number: int
    name: str | None
    type: str
    vertices: slice
    """Its rows of the world's arrays."""
    steered: Integers
    """Its vertices that `World.move_pins` moves, counting its own from 0."""


def constant(address: Any, *shape: int) -> NDArray[Any]:
    array = view(address, *shape).copy()
    array.flags.writeable = False
    return array


def list_steered_pins(scene: Any) -> list[tuple[int, int, Integers]]:
    """The number, body and vertices of each such set."""
    sets = (lib.dat_scene_pin_set(scene, number) for number in range(lib.dat_scene_pin_set_count(scene)))
    return [(i, pins.body, constant(pins.vertices, pins.vertex_count)) for i, pins in enumerate(sets) if pins.steered]


def list_bodies(stepper: Any, steered_pins: list[tuple[int, int, Integers]]) -> tuple[Body, ...]:
    bodies, first = [], 0
    for number in range(lib.dat_scene_body_count(stepper.scene)):
        definition, name = lib.dat_scene_body(stepper.scene, number), stepper.body_names[number]
        steered = np.concatenate([np.zeros(0, np.int32), *(own for _, body, own in steered_pins if body == number)])
        rows = slice(first, first + definition.vertex_count)
        bodies.append(
            Body(number, text(name) if name else None, text(lib.dat_body_type_name(definition.type)), rows, steered)
        )
        first = rows.stop
    return tuple(bodies)


def snapshot_of(stepper: Any) -> bytes:
    snapshot = bytearray(lib.dat_world_snapshot_size(stepper.world))
    check(lib.dat_world_snapshot(stepper.world, ffi.from_buffer(snapshot)))
    return bytes(snapshot)


class World:
    """Simulates a scene. An array that it returns is a new one, in the scene's order of vertices.

    A call that fails, or that Ctrl-C interrupts, leaves the world at the end of its last whole step.

    Args:
        scene: The path of a scene file, or a mapping with its keys, in which `format` and `steps` may be left out. Any
            list of numbers may be an array. Files are named relative to the scene file, or else to the working folder.
        method: One of `METHODS`, in place of the scene's; or a function of your own from a leg's positions and
            displacements to its ends. Unless the scene names a solver, a function takes "vbd", where it truncates every
            leg and alone answers for the guarantee. See docs/python.md.
        audit_legs: Whether to check each leg exactly. One that fails undoes its step, and raises `ContactError`.
        backend: "auto", "cpu", "cuda" or "checked".
        threads: For the CPU; 0 takes OpenMP's default.
        memory_limit: [bytes]; 0 takes what the machine has available.
        **keys: In place of those at the top level of the scene, such as `dt`.

    Attributes:
        bodies: In the scene's order, planes too.
        triangles, tets, segments: [T, 3], [K, 4] and [R, 2], of all bodies.
        vertex_bodies: [V]
        settings: The parameters, with whatever the library chose.
        backend: The one in use.
    """

    def __init__(
        self,
        scene: Mapping[str, Any] | str | os.PathLike[str],
        *,
        method: str | Method | None = None,
        audit_legs: bool = False,
        backend: str = "auto",
        threads: int = 0,
        memory_limit: int = 0,
        **keys: Any,
    ) -> None:
        expect("scene", scene, Mapping | str | os.PathLike, "a mapping, or the path of a scene file")
        if method is not None and not callable(method):
            keys["method"] = method
        if isinstance(scene, Mapping):
            name, keys = "scene", {"format": 1, "steps": 0, **scene, **keys}
        else:
            name, keys = str(Path(scene).absolute()), read_scene_file(Path(scene)) | keys
        tree = Tree(keys, name)
        self._trap = Trap()
        self._poll = self._trap.callback("dat_poll", lambda: 0)  # Python handles signals as it enters any function.
        self._lent = [self._trap.callback("dat_converter", convert), ffi.new("char[]", os.fsencode(name))]
        self._handle = Handle(lib.dat_stepper_create(self._lent[0]), lib.dat_stepper_destroy)
        self._run(lib.dat_stepper_read, tree.root, self._lent[1])
        self._handle.call(self._describe)
        self._tree = tree if any(self._has_frames) else None  # Frames are read from it when they are due.
        del tree
        found = self._mesh.check_frame(self._start, self._start) and self._mesh.check_rigid_shapes(self._start)
        if not found:
            raise ContactError(f"the start is refused: {found}")

        settings = self._handle.call(lambda stepper: stepper.settings)
        settings.backend = choose("backend", backend, lib.dat_backend_name)
        assign(ffi.addressof(settings), threads=threads, memory_limit=memory_limit)
        if callable(method):
            settings.custom_method = self._lend_method(method)
        self._run(lib.dat_stepper_start, self._mesh.struct if flag("audit_legs", audit_legs) else ffi.NULL)
        self.backend = text(lib.dat_backend_name(self._call(lib.dat_world_backend)))
        custom = {"method": method} if callable(method) else {}
        self.settings: Mapping[str, Any] = MappingProxyType(fields_of(settings) | custom)

    def _describe(self, stepper: Any) -> None:
        scene = stepper.scene
        self._start: Floats = constant(lib.dat_scene_positions(scene), lib.dat_scene_vertex_count(scene), 3)
        self.vertex_bodies: Integers = constant(lib.dat_scene_vertex_bodies(scene), len(self._start))
        self.triangles: Integers = constant(lib.dat_scene_triangles(scene), lib.dat_scene_triangle_count(scene), 3)
        self.tets: Integers = constant(lib.dat_scene_tets(scene), lib.dat_scene_tet_count(scene), 4)
        self.segments: Integers = constant(lib.dat_scene_segments(scene), lib.dat_scene_segment_count(scene), 2)
        self._steered_pins = list_steered_pins(scene)
        self.bodies = list_bodies(stepper, self._steered_pins)
        names = [ffi.NULL if body.name is None else ffi.new("char[]", os.fsencode(body.name)) for body in self.bodies]
        self._lent += [names, ffi.new("char *[]", names)]
        stepper.body_names = self._lent[-1]
        self._has_frames = [lib.dat_stepper_has_frames(stepper, body.number) for body in self.bodies]
        joints = [lib.dat_scene_joint(scene, number) for number in range(lib.dat_scene_joint_count(scene))]
        self._joint_count = len(joints)
        definitions = [lib.dat_scene_body(scene, body.number) for body in self.bodies]
        self._mesh = AuditedMesh(
            self.triangles,
            self.tets,
            self.segments,
            self.vertex_bodies,
            [{"type": body.type, "point": list(body.point), "normal": list(body.normal)} for body in definitions],
            [(joint.body, joint.other) for joint in joints if joint.other >= 0],
        )

    def _lend_method(self, method: Method) -> Any:
        count = len(self._start)

        def call(_: Any, positions: Any, displacements: Any, ends: Any) -> int:
            view(ends, count, 3)[:] = ask(method, positions, displacements, count)
            return 0

        self._lent.append(self._trap.callback("dat_custom_method", call))
        return self._lent[-1]

    def _call(self, function: Any, *arguments: Any) -> int:
        """One of the library's calls on its world."""
        return self._handle.call(lambda stepper: int(function(stepper.world, *arguments)))

    def _run(self, function: Any, *arguments: Any, warning: type[Warning] = SceneWarning) -> None:
        """One of the stepper's calls, which may warn or call back."""

        def run(stepper: Any) -> None:
            status = function(stepper, *arguments)
            self._trap.release()
            if status == lib.DAT_ERR_CANCELLED and stepper.bad_leg.violations:
                raise ContactError(f"a leg after step {stepper.step} fails the audit: {audit_of(stepper.bad_leg)}")
            check_binding(status)

        try:
            self._handle.call(run)
        finally:
            pass_on_warnings(warning, stacklevel=3)

    def step(self, count: int = 1) -> None:
        """Advances by `count` steps of dt. Steps 1, 2, 4 and every eighth may give a `StepWarning`."""
        if (count := integer("count", count, "int64_t")) < 0:
            raise InputError(f"count is {count}, expected >= 0")
        poll = self._poll if threading.current_thread() is threading.main_thread() else ffi.NULL
        self._run(lib.dat_stepper_step, count, poll, warning=StepWarning)

    @property
    def steps_taken(self) -> int:
        return self._handle.call(lambda stepper: int(stepper.step))

    @property
    def time(self) -> float:
        """[s]"""
        return self.steps_taken * float(self.settings["dt"])

    def _get(self, read: Any, *shape: int) -> Floats:
        array = np.empty(shape, np.float32)
        check(self._call(read, pointer(array)))
        return array

    @property
    def positions(self) -> Floats:
        """[V, 3] [m]"""
        return self._get(lib.dat_world_get_positions, *self._start.shape)

    @property
    def velocities(self) -> Floats:
        """[V, 3] [m/s]"""
        return self._get(lib.dat_world_get_velocities, *self._start.shape)

    @property
    def forces(self) -> Floats:
        """[V, 3] [N] on each vertex: every force but gravity and inertia."""
        return self._get(lib.dat_world_get_forces, *self._start.shape)

    @property
    def plastic_strains(self) -> Floats:
        """[K], equivalent."""
        return self._get(lib.dat_world_get_plastic_strains, len(self.tets))

    @property
    def contact_forces(self) -> NDArray[np.float64]:
        """[B, 3] [N] on each body in the last step, friction included. `measure_bodies` has the torques too."""
        return np.array([body.force for body in self.measure_bodies()])

    def _measure(self, measure: Any, struct: str, count: int) -> list[dict[str, Any]]:
        stats = ffi.new(f"{struct}[]", count)
        check(self._call(measure, stats, ffi.sizeof(struct)))
        return [fields_of(one) for one in stats]

    def measure(self) -> WorldStats:
        """The last step, and the state that it left: energies, residuals, times, and whether it converged."""
        return WorldStats(**self._measure(lib.dat_world_measure, "dat_world_stats", 1)[0])

    def measure_bodies(self) -> list[BodyStats]:
        """Each body's pose, motion, contact force and energies."""
        return [
            BodyStats(**one) for one in self._measure(lib.dat_world_measure_bodies, "dat_body_stats", len(self.bodies))
        ]

    def measure_joints(self) -> list[JointStats]:
        """Each joint's angle, speed, force and torque."""
        return [
            JointStats(**one)
            for one in self._measure(lib.dat_world_measure_joints, "dat_joint_stats", self._joint_count)
        ]

    def audit(self) -> Audit:
        """Checks the present frame exactly."""
        return self._mesh.check_frame(self.positions, self._start)

    def body(self, body: int | str) -> Body:
        """By its number, or by a name that only it has."""
        key = body if isinstance(body, str) else integer("body", body)
        found = [own for own in self.bodies if key in (own.number, own.name)]
        if len(found) != 1:
            raise InputError(
                f"{len(found)} bodies are called {body!r}; the names are {[own.name for own in self.bodies]}"
            )
        return found[0]

    def move_pins(self, body: int | str, positions: Array) -> None:
        """Says where a body's steered pins are due at the end of the next step: a row for each of its `steered`."""
        own = self.body(body)
        if len(own.steered) == 0:
            raise InputError(
                f'body {body!r} has no steered pins; give it "pins": [{{"vertices": ..., "steered": True}}]'
            )
        due = floats("positions", positions, len(own.steered), 3)
        if not np.isfinite(due).all():  # Before any set has moved.
            raise InputError("positions is not finite")
        for number, owner, vertices in self._steered_pins:
            if owner == own.number:
                check(self._call(lib.dat_world_move_pins, number, pointer(due)))
                due = due[len(vertices) :]

    def animate(self, body: int | str, positions: Array) -> None:
        """Says where the vertices of a steered, animated body are due at the end of the next step."""
        own = self.body(body)
        if self._has_frames[own.number]:
            raise InputError(f'body {body!r} follows its frames; give it "steered": True in their place')
        due = floats("positions", positions, own.vertices.stop - own.vertices.start, 3)
        check(self._call(lib.dat_world_animate, own.number, pointer(due)))

    def set_motor(self, joint: int, speed: float, torque: float) -> None:
        """Sets a hinge's `motor_speed` [rad/s] and `motor_torque` [N m]."""
        check(
            self._call(lib.dat_world_set_motor, integer("joint", joint), real("speed", speed), real("torque", torque))
        )

    def move(self, displacements: Array) -> None:
        """Takes one leg on your own proposal [V, 3]. Rigid bodies stay, and so do the time and the velocities."""
        proposal = floats("displacements", displacements, *self._start.shape)
        self._run(lib.dat_stepper_move, pointer(proposal))

    def set_state(self, positions: Array, velocities: Array, steps_taken: int = 0) -> None:
        """Starts afresh from positions that pass the audit. A rigid body takes the pose that fits its vertices."""
        places = floats("positions", positions, *self._start.shape).copy()
        speeds = floats("velocities", velocities, *self._start.shape)
        for body in self.bodies:
            if body.type == "static":
                places[body.vertices] = self._start[body.vertices]
        if not (found := self._mesh.check_frame(places, self._start)):
            raise ContactError(f"the state is refused: {found}")
        self._run(
            lib.dat_stepper_set_state, pointer(places), pointer(speeds), integer("steps_taken", steps_taken, "int64_t")
        )

    def save(self) -> bytes:
        """The whole state, steering and motors included, as bytes that later versions read too."""
        return self._handle.call(snapshot_of)

    def restore(self, snapshot: bytes) -> None:
        """Goes back to what `save` gave. A world of the same scene and settings then goes on with the same bits.

        One from a scene with other obstacles may cross these. It is refused, where the library gives the guarantee.
        """
        expect("snapshot", snapshot, bytes | bytearray | memoryview | np.ndarray, "the bytes that save gave")
        given = bytes(snapshot)
        self._run(lib.dat_stepper_restore, given, len(given))

    def close(self) -> None:
        """Frees its memory now."""
        self._handle.close()

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
