"""Truncation on its own, for another solver's proposals."""

from typing import Any, TypeVar, overload

import numpy as np
from _planar_dat.stats import LegStats

from . import _dlpack
from ._arrays import Array, Floats, SupportsDLPack, check_shape, floats, integers, pointer
from ._audit import AuditedMesh, with_surface
from ._library import ContactError, Handle, InputError, check, ffi, fields_of, lib, new_def, text
from ._values import assign, choose, flag

Out = TypeVar("Out", bound=SupportsDLPack)


class Truncator:
    """Cuts proposed moves of one mesh short, so that nothing touches or crosses on the way, and no tet inverts.

    It adds no force. Call it once for each leg: `ends = truncator(positions, displacements)`. That makes it a `Method`
    too.

    Args:
        positions: [V, 3], any state that is free of crossings.
        triangles: [T, 3]. The tets' surface is added to them.
        query_radius: [m] Pairs within it are divided. Except with "swept" and "ccd", no vertex moves farther in a leg
            than `radius_cap` times this.
        method: One of `METHODS`.
        tets: [K, 4]. Each keeps the sign that it has in `positions`.
        segments: [R, 2], the centre lines of rods.
        vertex_rigids: [V], each vertex's rigid body from 0, or -1. A rigid body that is given no motion is an obstacle.
        check_start: Whether to audit `positions`. There is no guarantee for a start that has crossings.
        backend: "auto", "cpu", "cuda" or "checked".
        **settings: `gamma`, `radius_cap`, `sweeps`, `lock_rounds`, `guard_triangles` and `threads`, as in C's
            dat_truncator_def.

    Attributes:
        backend: The one in use.
        rigid_shares: How much of its motion each rigid body made in the last leg.
    """

    def __init__(
        self,
        positions: Array,
        triangles: Array | None = None,
        *,
        query_radius: float,
        method: str = "swept",
        tets: Array | None = None,
        segments: Array | None = None,
        vertex_rigids: Array | None = None,
        check_start: bool = True,
        backend: str = "auto",
        **settings: float,
    ) -> None:
        start = floats("positions", positions, None, 3)
        count = self._vertex_count = len(start)
        arrays = {
            "triangles": integers("triangles", triangles, 0, count, None, 3),
            "tets": integers("tets", tets, 0, count, None, 4),
            "segments": integers("segments", segments, 0, count, None, 2),
        }
        arrays["triangles"] = with_surface(arrays["triangles"], arrays["tets"])
        rigids = integers(
            "vertex_rigids", np.full(count, -1) if vertex_rigids is None else vertex_rigids, -1, count, count
        )
        self.rigid_shares: Floats = np.zeros(rigids.max(initial=-1) + 1, np.float32)

        definition = new_def("dat_truncator_def")
        known = [key for key in fields_of(definition[0]) if not key.endswith("_count")]
        for key in settings:
            if key not in known:
                raise TypeError(f"unknown setting {key!r}, expected one of {', '.join(known)}")
        assign(definition, query_radius=query_radius, **settings)
        definition.method = choose("method", method, lib.dat_method_name)
        definition.backend = choose("backend", backend, lib.dat_backend_name)
        definition.positions, definition.vertex_count = pointer(start), count
        definition.vertex_rigids, definition.rigid_count = pointer(rigids), len(self.rigid_shares)
        for key, rows in arrays.items():
            setattr(definition, key, pointer(rows))
            setattr(definition, f"{key.removesuffix('s')}_count", len(rows))

        made = ffi.new("dat_truncator **")
        check(lib.dat_truncator_create(definition, made))
        self._handle = Handle(made[0], lib.dat_truncator_destroy)
        self.backend = text(lib.dat_backend_name(lib.dat_truncator_backend(made[0])))
        if flag("check_start", check_start) and method != "none":
            bodies = [{"type": lib.DAT_BODY_CLOTH}] + [{"type": lib.DAT_BODY_RIGID}] * len(self.rigid_shares)
            mesh = AuditedMesh(arrays["triangles"], arrays["tets"], arrays["segments"], rigids + 1, bodies)
            if not (found := mesh.check_frame(start, start)):
                raise ContactError(f"the start is refused: {found}")

    def _lend(self, name: str, array: Any, *shape: int) -> tuple[Any, object]:
        """Where the library is to read it, and what owns that memory."""
        if self.backend == "cuda" and _dlpack.is_on_gpu(array):
            borrowed = _dlpack.Borrowed(name, array)
            check_shape(name, borrowed.shape, shape)
            if borrowed.dtype == np.float32:
                return borrowed.pointer, borrowed
        host = pointer(floats(name, array, *shape))
        return host, host

    def _borrow_out(self, out: Any) -> _dlpack.Borrowed:
        borrowed = _dlpack.Borrowed("out", out) if hasattr(out, "__dlpack__") else None
        if not borrowed or borrowed.dtype != np.float32 or not borrowed.is_writable:
            raise InputError("out must be a writable array of float32")
        check_shape("out", borrowed.shape, (self._vertex_count, 3))
        return borrowed

    @overload
    def __call__(
        self,
        positions: Array,
        displacements: Array,
        *,
        motions: Array | None = ...,
        metrics: Array | None = ...,
        out: None = ...,
    ) -> Floats: ...

    @overload
    def __call__(
        self,
        positions: Array,
        displacements: Array,
        *,
        motions: Array | None = ...,
        metrics: Array | None = ...,
        out: Out,
    ) -> Out: ...

    def __call__(
        self,
        positions: Array,
        displacements: Array,
        *,
        motions: Array | None = None,
        metrics: Array | None = None,
        out: Any | None = None,
    ) -> Any:
        """Takes one leg, and returns its ends [V, 3]. The guarantee is for those very floats, so go on from them.

        Args:
            positions: [V, 3], free of crossings. They are rounded to float32, and are not audited.
            displacements: [V, 3], the proposal. Those of rigid bodies are ignored.
            motions: [rigid bodies, 3, 3]: for each a centre, a shift, and a turn about that centre [rad].
            metrics: [V, 6] for "dap": a positive definite block for each vertex, as xx, yy, zz, yz, zx, xy.
            out: An array of float32, on the host or a GPU, to fill and return in place of a new NumPy array. It may be
                `positions`.
        """
        count, rigid_count = self._vertex_count, len(self.rigid_shares)
        lent = {
            "positions": self._lend("positions", positions, count, 3),
            "displacements": self._lend("displacements", displacements, count, 3),
            "motions": self._lend(
                "motions", np.zeros((rigid_count, 3, 3)) if motions is None else motions, rigid_count, 3, 3
            ),
        }
        if metrics is not None:
            lent["metrics"] = self._lend("metrics", metrics, count, 6)
        leg = new_def("dat_leg")
        for key, (address, _) in lent.items():
            setattr(leg, key, ffi.cast("void *", address))
        ends, shares = np.empty((count, 3), np.float32), np.empty_like(self.rigid_shares)
        target = None if out is None else self._borrow_out(out)
        is_direct = target is not None and (self.backend == "cuda" or not target.on_gpu)
        leg.ends = ffi.cast("float *", target.pointer) if target and is_direct else pointer(ends)
        leg.rigid_shares = pointer(shares)
        check(self._handle.call(lib.dat_truncate, leg))
        self.rigid_shares = shares
        if target and not is_direct:
            _dlpack.copy_memory(target.pointer, pointer(ends), ends.nbytes)
        return ends if out is None else out

    def measure(self) -> LegStats:
        """The last leg's pairs and times."""
        stats = ffi.new("dat_leg_stats *")
        check(self._handle.call(lib.dat_truncator_measure, stats, ffi.sizeof(stats[0])))
        return LegStats(**fields_of(stats[0]))

    def close(self) -> None:
        """Frees its memory now."""
        self._handle.close()

    def __enter__(self) -> "Truncator":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def truncate(
    positions: Array,
    triangles: Array | None,
    displacements: Array,
    *,
    query_radius: float,
    method: str = "swept",
    motions: Array | None = None,
    metrics: Array | None = None,
    **settings: Any,
) -> Floats:
    """One leg: the ends [V, 3] that `positions` can reach along `displacements` with no crossing.

    It makes a `Truncator`, with `settings`, and calls it. For many legs of one mesh, keep a `Truncator` instead.
    """
    with Truncator(positions, triangles, query_radius=query_radius, method=method, **settings) as truncator:
        return truncator(positions, displacements, motions=motions, metrics=metrics)
