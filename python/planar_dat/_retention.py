"""The retention study, open to methods written in Python."""

import math
import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._arrays import Method, ask, pointer
from ._audit import audit_of
from ._library import InputError, allocated, check_binding, ffi, lib
from ._values import choose, expect, integer, words

OURS = ("isotropic", "planar", "slide", "dap", "ccd", "swept")


@dataclass(frozen=True)
class Score:
    """How one method did, over all vertices of all proposals."""

    kept: float
    """The length of a vertex's move over that of its proposal, as in the paper's Table 2."""
    progress: float
    """The same along the proposal alone, so that a swerve earns nothing."""
    kept_error: float
    """The standard error of `kept` across the soups; NaN if there is only one."""
    leg_ms: float
    legs: int
    failed_legs: int
    """Those that the exact audit cannot prove free of contact. A method that has any is not safe."""
    first_failure: str


@dataclass
class Tally:
    kept_by_soup: list[float]
    progress: float = 0
    leg_ms: float = 0
    legs: int = 0
    failures: list[str] = field(default_factory=list)

    def add(self, soup: int, proposal_count: int, score: Any) -> None:
        self.kept_by_soup[soup] += score.kept / proposal_count
        self.progress += score.progress
        self.leg_ms += score.leg_ms
        self.legs += 1
        if score.audit.violations:
            self.failures.append(f"proposal {(self.legs - 1) % proposal_count} of soup {soup}: {audit_of(score.audit)}")

    def sum_up(self) -> Score:
        count, kept = len(self.kept_by_soup), statistics.fmean(self.kept_by_soup)
        spread = sum((own - kept) ** 2 for own in self.kept_by_soup)
        error = math.sqrt(spread / (count * (count - 1))) if count > 1 else math.nan
        first = self.failures[0] if self.failures else ""
        return Score(
            kept, self.progress / self.legs, error, self.leg_ms / self.legs, self.legs, len(self.failures), first
        )


def score_leg(soups: Any, method: Method | int) -> Any:
    score = ffi.new("dat_soup_score *")
    if isinstance(method, int):
        check_binding(lib.dat_soups_score_variant(soups, method, score))
        return score
    began = time.perf_counter()
    ends = ask(method, soups.positions, soups.displacements, soups.vertex_count)
    seconds = time.perf_counter() - began
    check_binding(lib.dat_soups_score_ends(soups, pointer(ends), score))
    score.leg_ms = 1000 * seconds
    return score


def retention(
    methods: Mapping[str, Method] | None = None,
    *,
    ours: Sequence[str] = OURS,
    size: str = "quick",
    seed: int = 1,
    **parameters: float | str,
) -> dict[str, Score]:
    """Scores methods on the soups and linear proposals of dat-retention, by its measures and with its audit.

    A soup is separate triangles: triangle t has the vertices 3t, 3t + 1 and 3t + 2.

    Args:
        methods: Your own, by name: each a function from positions and displacements to ends, all [V, 3].
        ours: Those of the library to score beside them, as dat-retention names and sets them.
        size: "smoke", "quick" or "paper".
        seed: Of the soups and proposals.
        **parameters: As `dat-retention --set` takes them, such as `soups`, `proposals`, `triangles` and `move`.

    Returns:
        The scores by name, best first: the safe methods by their progress, and then the others.
    """
    variants = [(name, choose("ours", name, lib.dat_soups_variant_name)) for name in words("ours", ours)]
    entrants: dict[str, Method | int] = dict(variants)
    expect("methods", methods, Mapping | None, "a mapping from names to functions")
    seed = integer("seed", seed, "int64_t")
    for name, method in (methods or {}).items():
        if name in entrants or not callable(method):
            raise InputError(f"methods[{name!r}] must be a function, with a name that is not among `ours`")
        entrants[name] = method
    if str(parameters.get("protocol", "linear")) != "linear":
        raise InputError("only the linear protocol proposes displacements")
    keys = [ffi.new("char[]", key.encode()) for key in parameters]
    values = [ffi.new("char[]", str(value).encode()) for value in parameters.values()]
    soups = ffi.gc(allocated(lib.dat_soups_create()), lib.dat_soups_destroy)
    check_binding(
        lib.dat_soups_plan(soups, choose("size", size, lib.dat_soups_size_name), seed, keys, values, len(keys))
    )
    tallies = {name: Tally([0.0] * soups.soup_count) for name in entrants}
    for soup in range(soups.soup_count):
        check_binding(lib.dat_soups_draw(soups, soup))
        for proposal in range(soups.proposal_count):
            lib.dat_soups_propose(soups, proposal)
            for name, entrant in entrants.items():
                tallies[name].add(soup, soups.proposal_count, score_leg(soups, entrant))
    scores = {name: tally.sum_up() for name, tally in tallies.items()}
    return dict(sorted(scores.items(), key=lambda item: (item[1].failed_legs > 0, -item[1].progress)))
