"""Implements each engine's step in tuned, multithreaded Numba, as a speed baseline.

    baselines.py lattice|cyclone|wells THREADS

Prints the highest measured rate, in lattice values or particle steps per second.
"""

import sys
import time
from collections.abc import Callable

import numba
import numpy as np
from numba import njit, prange
from numpy.typing import NDArray

f32 = np.float32
FloatArray = NDArray[np.float32]
Workload = tuple[Callable[[], None], int]  # A workload is a step function and the item count that it updates.
parallel_kernel = njit(parallel=True, fastmath=True, error_model="numpy")
PARTICLE_COUNT = 1 << 20
rng = np.random.default_rng(1)


@parallel_kernel
def stream_and_blur(
    source: FloatArray, destination: FloatArray, offset_x: NDArray[np.int32], offset_y: NDArray[np.int32]
) -> None:
    for y in prange(1, source.shape[1] - 1):
        for d in range(32):
            left, right = (d + 31) % 32, (d + 1) % 32
            a = source[d, y - offset_y[d], 1 - offset_x[d] :]
            b = source[left, y - offset_y[left], 1 - offset_x[left] :]
            c = source[right, y - offset_y[right], 1 - offset_x[right] :]
            out = destination[d, y, 1:]
            for x in range(source.shape[2] - 2):
                out[x] = f32(0.98) * a[x] + f32(0.01) * (b[x] + c[x])


def create_lattice_workload() -> Workload:
    """Uses 1024 x 1024 cells and 32 directions, with blur and without materials."""
    planes = [rng.random((32, 1026, 1026), f32) + f32(0.5) for _ in range(2)]
    angle = np.arange(32) * 2 * np.pi / 32
    offset_x, offset_y = ((np.rint(4 * v) - np.rint(3 * v)).astype("i4") for v in (np.cos(angle), np.sin(angle)))

    def step() -> None:
        stream_and_blur(*planes, offset_x, offset_y)
        planes.reverse()

    return step, 32 << 20


@njit(fastmath=True, inline="always", error_model="numpy")
def move_over_terrain(
    x: f32, y: f32, z: f32, vx: f32, vy: f32, vz: f32, fx: f32, fy: f32, fz: f32, terrain: FloatArray
) -> tuple[f32, f32, f32, f32, f32, f32]:
    dt, drag_factor = f32(1 / 60), f32(0.98)
    vx, vy, vz = (vx + fx * dt) * drag_factor, (vy + (fy - f32(9.81)) * dt) * drag_factor, (vz + fz * dt) * drag_factor
    x, y, z = x + vx * dt, y + vy * dt, z + vz * dt
    if y < f32(3):
        u = min(max((x + f32(64)) * f32(2), f32(0)), f32(255.99))
        w = min(max((z + f32(64)) * f32(2), f32(0)), f32(255.99))
        i, j = int(u), int(w)
        u, w = u - f32(i), w - f32(j)
        a, b, c = terrain[j, i], terrain[j, i + 1], terrain[j + 1, i]
        near, far = a + (b - a) * u, c + (terrain[j + 1, i + 1] - c) * u
        terrain_height = near + (far - near) * w
        if y < terrain_height:
            y, nx, nz = terrain_height, f32(2) * (a - b), f32(2) * (near - far)
            penetration_speed = min(vx * nx + vy + vz * nz, f32(0)) / (nx * nx + f32(1) + nz * nz)
            vx, vy, vz = vx - penetration_speed * nx, vy - penetration_speed, vz - penetration_speed * nz
    return x, y, z, vx, vy, vz


@parallel_kernel
def advance_cyclone(p: FloatArray, helix: FloatArray, terrain: FloatArray, force_range: f32) -> None:
    for i in prange(len(p)):
        x, y, z = p[i, 0], p[i, 1], p[i, 2]
        fx, fy, fz = f32(0), f32(0), f32(0)
        # Segments are evenly spaced in height, so only 80 can be within force_range.
        first = np.uint64(min(max(int((y - force_range) * f32(256 / 60)), 0), 176))
        for k in range(80):
            j = first + np.uint64(k)
            dx, dy, dz = x - helix[0, j], y - helix[1, j], z - helix[2, j]
            w = max(f32(1) - (dx * dx + dy * dy + dz * dz) * (f32(1) / (force_range * force_range)), f32(0))
            w *= w
            fx += w * helix[3, j]
            fy += w * helix[4, j]
            fz += w * helix[5, j]
        p[i, 0], p[i, 1], p[i, 2], p[i, 3], p[i, 4], p[i, 5] = move_over_terrain(
            x, y, z, p[i, 3], p[i, 4], p[i, 5], fx, fy, fz, terrain
        )


def create_cyclone_workload() -> Workload:
    """Uses 256 segments, 8 turns, height 60, radius 2 to 14, range 9, and particles within 4 of the funnel wall."""
    s = np.arange(257) / 256
    points = np.stack([(2 + 12 * s) * np.cos(16 * np.pi * s), 60 * s, (2 + 12 * s) * np.sin(16 * np.pi * s)], 1)
    force = np.diff(points, axis=0)
    force *= 4 / np.linalg.norm(force, axis=1)[:, None]
    helix = np.ascontiguousarray(np.hstack([points[1:], force]).T, f32)
    grid = np.linspace(-64, 64, 257)
    terrain = (1.5 + 1.5 * np.sin(grid[None, :] * 0.21) * np.cos(grid[:, None] * 0.17)).astype(f32)
    y, azimuth = rng.random(PARTICLE_COUNT) * 60, rng.random(PARTICLE_COUNT) * 2 * np.pi
    r = abs(2 + y / 5 + rng.uniform(-4, 4, PARTICLE_COUNT))
    particles = np.stack(
        [r * np.cos(azimuth), y, r * np.sin(azimuth), -10 * np.sin(azimuth), 0 * y, 10 * np.cos(azimuth)], 1
    )
    particles = particles.astype(f32)
    return lambda: advance_cyclone(particles, helix, terrain, f32(9)), PARTICLE_COUNT


@parallel_kernel
def advance_wells(xs: FloatArray, ys: FloatArray, us: FloatArray, vs: FloatArray, wells: FloatArray) -> None:
    dt = f32(1 / 32)
    for block in prange(len(xs) // 1024):
        s = block * 1024
        x, y, u, v = xs[s : s + 1024], ys[s : s + 1024], us[s : s + 1024], vs[s : s + 1024]
        for j in range(wells.shape[1]):
            wx, wy, kick = wells[0, j], wells[1, j], wells[2, j] * dt
            for i in range(len(x)):
                dx, dy = wx - x[i], wy - y[i]
                k = kick / (dx * dx + dy * dy + f32(1))
                u[i] += k * dx
                v[i] += k * dy
        for i in range(len(x)):
            x[i] += u[i] * dt
            y[i] += v[i] * dt


def create_wells_workload() -> Workload:
    """Uses 16 wells in a 1000 x 1000 box, a 1/distance force summed once per step, and no collision."""
    state = np.vstack([rng.uniform(0, 1000, (2, PARTICLE_COUNT)), rng.normal(0, 20, (2, PARTICLE_COUNT))]).astype(f32)
    wells = np.vstack([rng.uniform(0, 1000, (2, 16)), rng.uniform(500, 5000, (1, 16))]).astype(f32)
    return lambda: advance_wells(*state, wells), PARTICLE_COUNT


def measure_best_rate(step: Callable[[], None], item_count: int, duration_seconds: float = 1.0) -> float:
    step()  # The first call triggers JIT compilation.
    min_seconds, deadline = float("inf"), time.perf_counter() + duration_seconds
    while (start := time.perf_counter()) < deadline:
        step()
        min_seconds = min(min_seconds, time.perf_counter() - start)
    return item_count / min_seconds


if __name__ == "__main__":
    workloads = {"lattice": create_lattice_workload, "cyclone": create_cyclone_workload, "wells": create_wells_workload}
    if len(sys.argv) < 2 or sys.argv[1] not in workloads:
        sys.exit(__doc__)
    if len(sys.argv) > 2:
        numba.set_num_threads(int(sys.argv[2]))
    print(f"{measure_best_rate(*workloads[sys.argv[1]]()):.4g}")
