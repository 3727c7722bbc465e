"""Benchmarks the Forces engine."""

from functools import partial
from pathlib import Path

from measure import Bench, measure_best_rates

MARBLE_COUNT = 100_000
HEADINGS = "left", "up", "right", "down"


def write_board_scene(bench: Bench, *actions: str) -> Path:
    return bench.write_scene(f'engine = "forces"\nticks = 200\nactions = [{", ".join(actions)}]')


def make_marble_action(heading: str, count: int, side: int = 5000) -> str:
    """Scatters `count` marbles in random order, sparsely enough that few collide."""
    area = f"from = [0, 0], to = [{side}, {side}]"
    return f'{{ tool = "place", glyph = "○", heading = "{heading}", shape = "dots", {area}, dots = {count} }}'


def run_benchmarks(bench: Bench) -> None:
    crossing = [make_marble_action(heading, MARBLE_COUNT // 4) for heading in HEADINGS]
    for name, actions in ("one way", [make_marble_action("right", MARBLE_COUNT)]), ("all four ways", crossing):
        scene = write_board_scene(bench, *actions)
        rate = MARBLE_COUNT * measure_best_rates(partial(bench.measure_tick_rate, scene, 1))[0]
        bench.report_row(
            f"Forces, {MARBLE_COUNT:,} marbles rolling {name}", f"{rate / 1e6:.1f} M moves/s", target="10 or more"
        )

    marbles = make_marble_action("right", 100)
    boxes = '{ tool = "place", glyph = "□", shape = "box", from = [-2000, -2000], to = [-1001, -1001] }'
    marbles_scene, boxes_scene = write_board_scene(bench, marbles), write_board_scene(bench, marbles, boxes)
    rate_without_boxes, rate_with_boxes = measure_best_rates(
        lambda: bench.measure_tick_rate(marbles_scene, 1, "--ticks", 20_000),
        lambda: bench.measure_tick_rate(boxes_scene, 1, "--ticks", 20_000),
    )
    label = "Forces, a tick of 100 marbles with and without a million boxes at rest"
    bench.report_row(
        label,
        f"{1e6 / rate_with_boxes:.1f} µs",
        f"{1e6 / rate_without_boxes:.1f} µs",
        rate_without_boxes / rate_with_boxes,
    )
