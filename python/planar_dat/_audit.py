"""The exact check of frames and legs, which shares no geometry code with the solver."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._arrays import Array, Floats, Integers, floats, integers, on_host, pointer
from ._library import InputError, allocated, ffi, lib, text
from ._values import choose, flag, words


@dataclass(frozen=True)
class Audit:
    """What an audit found. It is true if that is nothing, so `assert audit(...)` does what it says."""

    violations: int = 0
    """How many there are in the first frame or leg that has any."""
    first: str = ""
    """One of those, in words. Vertices and elements count within their body."""
    frame: int | None = None
    """That frame, or the one at which that leg ends."""
    in_leg: bool = False
    rounded: bool = False
    """The positions changed on becoming float32, and it is the rounded ones that were checked."""

    @property
    def clean(self) -> bool:
        return self.violations == 0

    def __bool__(self) -> bool:
        return self.clean

    def __str__(self) -> str:
        return "clean" if self.clean else f"{self.first} ({self.violations} in all)"


def surface_of(tets: Integers) -> Integers:
    faces = np.sort(tets[:, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]].reshape(-1, 3), axis=1)
    distinct, counts = np.unique(faces, axis=0, return_counts=True)
    return np.ascontiguousarray(distinct[counts == 1], np.int32)


def with_surface(triangles: Integers, tets: Integers) -> Integers:
    """Adds the faces of the tets' surface that the triangles lack, through which anything could pass."""
    if not len(triangles) or not len(tets):
        return triangles
    faces = np.concatenate([triangles, surface_of(tets)])
    _, firsts = np.unique(np.sort(faces, axis=1), axis=0, return_index=True)
    return np.concatenate([triangles, faces[firsts[firsts >= len(triangles)]]])


class AuditedMesh:
    """All bodies as one mesh. `bodies` has the fields of a dat_body_info for each."""

    def __init__(
        self,
        triangles: Integers,
        tets: Integers,
        segments: Integers,
        vertex_bodies: Integers,
        bodies: Sequence[dict[str, Any]],
        joined: Sequence[tuple[int, int]] = (),
    ) -> None:
        self._arrays = {
            "triangles": pointer(triangles if len(triangles) else surface_of(tets)),
            "tets": pointer(tets),
            "segments": pointer(segments),
            "vertex_bodies": pointer(vertex_bodies),
            "bodies": ffi.new("dat_body_info[]", list(bodies)),
            "joined": ffi.new("int32_t[]", [body for pair in sorted(map(sorted, joined)) for body in pair]),
        }
        self.struct = ffi.new("dat_mesh *", self._arrays)
        self.struct.vertex_count, self.struct.body_count = len(vertex_bodies), len(bodies)
        self.struct.triangle_count, self.struct.tet_count = len(self._arrays["triangles"]) // 3, len(tets)
        self.struct.segment_count, self.struct.joined_count = len(segments), len(joined)

    def check_frame(self, positions: Floats, first: Floats) -> Audit:
        """Each tet must have the sign that it has in `first`."""
        result = ffi.new("dat_audit_result *")
        allocated(lib.dat_audit_frame(self.struct, pointer(positions), result))
        lib.dat_audit_tets(self.struct, pointer(first), pointer(positions), result)
        return audit_of(result)

    def check_leg(self, before: Floats, after: Floats) -> Audit:
        result = ffi.new("dat_audit_result *")
        allocated(lib.dat_audit_leg(self.struct, pointer(before), pointer(after), result))
        return audit_of(result)

    def check_rigid_shapes(self, positions: Floats) -> Audit:
        result = ffi.new("dat_audit_result *")
        allocated(lib.dat_audit_rigid_shapes(self.struct, pointer(positions), result))
        return audit_of(result)


def audit_of(result: Any) -> Audit:
    return Audit(result.violations, text(result.first)) if result.violations else Audit()


def read_frames(name: str, positions: Array, ends: Array | None) -> tuple[Floats, bool]:
    """As [F, V, 3], and whether that rounded them."""
    given = on_host(name, positions)
    frames = floats(name, given, *[None] * (2 if given.ndim == 3 else 1), 3)
    rounded = given.dtype != np.float32 and not np.array_equal(frames, given, equal_nan=True)
    if frames.ndim == 2:
        frames = frames[np.newaxis]
    if frames.size == 0:
        raise InputError(f"{name} is empty")
    if ends is None:
        return frames, rounded
    last, last_rounded = read_frames("ends", ends, None)
    return np.concatenate([frames, floats("ends", last, 1, frames.shape[1], 3)]), rounded or last_rounded


def audit(
    positions: Array,
    triangles: Array | None = None,
    ends: Array | None = None,
    *,
    legs: bool | None = None,
    tets: Array | None = None,
    segments: Array | None = None,
    vertex_bodies: Array | None = None,
    body_types: Sequence[str] = ("cloth",),
    planes: Array | None = None,
) -> Audit:
    """Checks with exact predicates that nothing touches or crosses, and that no tet is flat or has turned inside out.

    Args:
        positions: One frame [V, 3], or many [F, V, 3]. They are rounded to float32.
        triangles: [T, 3]. The tets' surface is added to them.
        ends: [V, 3], a further frame. So `audit(x, triangles, ends)` checks one leg.
        legs: Whether to check the straight move from each frame to the next too, which finds a pass straight through.
            By default, only if `ends` is given.
        tets: [K, 4]. Each must keep the sign that it has in the first frame.
        segments: [R, 2], the centre lines of rods.
        vertex_bodies: [V], each vertex's place in `body_types`.
        body_types: As in a scene. Pairs within a rigid body, and among those that are not simulated, are left out. A
            "plane" here only takes up a number.
        planes: [P, 2, 3], a point and a normal for each. Simulated vertices must be on the normal's side.
    """
    frames, rounded = read_frames("positions", positions, ends)
    count = frames.shape[1]
    elements = [
        integers(name, given, 0, count, None, width)
        for name, given, width in (("triangles", triangles, 3), ("tets", tets, 4), ("segments", segments, 2))
    ]
    if not any(map(len, elements)):
        raise InputError("there are no triangles, tets or segments to check")
    types = words("body_types", body_types)
    bodies: list[dict[str, Any]] = [
        {"type": choose(f"body_types[{i}]", name, lib.dat_body_type_name)} for i, name in enumerate(types)
    ]
    if vertex_bodies is None and len(bodies) != 1:
        raise InputError(f"there are {len(bodies)} body_types, and no vertex_bodies")
    owners = integers(
        "vertex_bodies", np.zeros(count, int) if vertex_bodies is None else vertex_bodies, 0, len(bodies), count
    )
    if "plane" in np.array(types)[np.unique(owners)] or any(np.ptp(owners[rows], axis=1).any() for rows in elements):
        raise InputError("vertex_bodies puts a vertex in a plane, or an element in two bodies")
    bodies = [{"type": lib.DAT_BODY_STATIC} if body["type"] == lib.DAT_BODY_PLANE else body for body in bodies]
    for point, normal in [] if planes is None else floats("planes", planes, None, 2, 3):
        if not (np.isfinite([point, normal]).all() and normal.any()):
            raise InputError("a plane needs a finite point, and a finite normal that is not zero")
        bodies.append({"type": lib.DAT_BODY_PLANE, "point": point.tolist(), "normal": normal.tolist()})

    mesh = AuditedMesh(with_surface(elements[0], elements[1]), elements[1], elements[2], owners, bodies)
    checks_legs = ends is not None if legs is None else flag("legs", legs)
    for number, frame in enumerate(frames):
        found = mesh.check_frame(frame, frames[0])
        in_leg = found.clean and checks_legs and number > 0
        if in_leg:
            found = mesh.check_leg(frames[number - 1], frame)
        if not found:
            return Audit(found.violations, found.first, number, in_leg, rounded)
    return Audit(rounded=rounded)
