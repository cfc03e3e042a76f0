"""Time the Python package on a GPU beside torch.compile, kornia-rs and CV-CUDA."""

import argparse
from importlib import metadata
from pathlib import Path

import torch

from bench.common import load_picture, select
from bench.frameworks import chains, overhead

PACKAGES = ("framepass", "torch", "triton", "cupy", "kornia", "cvcuda")


def main() -> int:
    """Exit with 1 if a peer that is installed failed or disagreed with us."""
    known = ["overhead", *chains.JOBS]
    parser = argparse.ArgumentParser(prog="python -m bench.frameworks", description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--picture", type=Path, help="a photograph to run on")
    options = parser.parse_args()
    names = select(options.jobs, known)
    picture = load_picture(options.picture)
    if not torch.cuda.is_available():
        raise SystemExit("PyTorch finds no CUDA GPU")

    installed = {f"{package.name} {package.version}" for package in metadata.distributions()}
    versions = sorted(package for package in installed if package.lower().startswith(PACKAGES))
    print(f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}. {', '.join(versions)}.")
    with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call, unused-ignore]
        # First, because the profiler leaves launches slower.
        if "overhead" in names:
            overhead.report()
        jobs = [name for name in names if name in chains.JOBS]
        return 0 if not jobs or chains.compare(jobs, picture) else 1


if __name__ == "__main__":
    raise SystemExit(main())
