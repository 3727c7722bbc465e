"""Defines four workloads per engine: small, default, unaligned, and ten times the default."""

from dataclasses import dataclass
from pathlib import Path

import forces
import planet
from measure import Bench

SCENES_DIRECTORY = Path(__file__).resolve().parents[2] / "assets/scenes"
SIZE_NAMES = "small", "standard", "unaligned", "10x"


@dataclass
class Workload:
    scene: object
    item_count: int  # Each tick updates this many items.


def create_lattice_workload(bench: Bench, width: int, height: int, direction_count: int) -> Workload:
    text = (SCENES_DIRECTORY / "chain-reaction.toml").read_text()
    text = text.replace("directions = 32", f"directions = {direction_count}\nwidth = {width}\nheight = {height}")
    text = text.replace("[951, 531]", f"[{width - 9}, {height - 9}]").replace(
        "= 900\nradius", f"= {width * height // 576}\nradius"
    )
    return Workload(
        bench.write_scene(text.replace("[330, 290]", f"[{width // 3}, {height // 2}]")),
        width * height * direction_count,
    )


def create_cyclone_workload(bench: Bench, particle_count: int) -> Workload:
    text = (SCENES_DIRECTORY / "tornado.toml").read_text()
    return Workload(
        bench.write_scene(text.replace("[params]", f"[params]\nparticles = {particle_count}")), particle_count
    )


def create_wells_workload(bench: Bench, factor: float) -> Workload:
    text = (SCENES_DIRECTORY / "galaxy.toml").read_text()
    for count in 250_000, 80_000, 400_000, 270_000:
        text = text.replace(f"count = {count:_}", f"count = {int(count * factor)}")
    return Workload(bench.write_scene(text), int(1e6 * factor))


def create_forces_workload(bench: Bench, marble_count: int) -> Workload:
    side = int(5000 * (marble_count / forces.MARBLE_COUNT) ** 0.5)
    return Workload(
        forces.write_board_scene(
            bench, *(forces.make_marble_action(heading, marble_count // 4, side) for heading in forces.HEADINGS)
        ),
        marble_count,
    )


def create_workloads(bench: Bench, engine: str) -> list[Workload]:
    """The second workload is the default scene, unless that scene is tiny: then it is the first."""
    if engine == "lattice":
        shapes = (240, 135, 32), (960, 540, 32), (1237, 461, 27), (3036, 1708, 32)
        return [create_lattice_workload(bench, *shape) for shape in shapes]
    if engine == "cyclone":
        return [
            create_cyclone_workload(bench, particle_count)
            for particle_count in (30_000, 1_000_000, 1_234_567, 10_000_000)
        ]
    if engine == "planet":
        return [Workload(planet.write_planet_scene(bench, size), size**2) for size in (160, 640, 711, 2024)]
    if engine == "wells":
        return [Workload("rosette", 4), *(create_wells_workload(bench, factor) for factor in (1, 1.234567, 10))]
    return [
        Workload("pinwheel", 1),
        *(create_forces_workload(bench, marble_count) for marble_count in (10_000, 12_344, 100_000)),
    ]
