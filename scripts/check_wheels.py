"""Show which compiled dependencies lack a wheel: ``python scripts/check_wheels.py``.

It asks pip for the installed version of each, for every platform that we support.
"""

import subprocess
import sys
import tempfile
from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement

_LINUX = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 37))]
PLATFORMS = {
    "Linux x86-64": [f"{tag}_x86_64" for tag in _LINUX],
    "Linux arm64": [f"{tag}_aarch64" for tag in _LINUX],
    "macOS x86-64": ["macosx_14_0_x86_64"],
    "macOS arm64": ["macosx_14_0_arm64"],
    "Windows x86-64": ["win_amd64"],
    "Windows arm64": ["win_arm64"],
}


def compiled_dependencies() -> list[str]:
    """Return the pinned requirements, direct or not, whose installed wheel is not pure Python."""
    seen, compiled, waiting = set(), set(), [Requirement("scorestyle")]
    while waiting:
        wanted = waiting.pop()
        try:
            package = distribution(wanted.name)
        except PackageNotFoundError:
            continue
        if (key := (package.name, *wanted.extras)) in seen:
            continue
        seen.add(key)
        if "none-any" not in package.read_text("WHEEL"):
            compiled.add(f"{package.name}=={package.version}")
        for needed in map(Requirement, package.requires or []):
            extras = [{"extra": extra} for extra in ("", *wanted.extras)]
            if not needed.marker or any(map(needed.marker.evaluate, extras)):
                waiting.append(needed)
    return sorted(compiled, key=str.lower)


def has_wheel(requirement: str, tags: list[str]) -> bool:
    """Tell whether pip can download a wheel for a platform."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--no-cache-dir", "--only-binary=:all:", f"--dest={folder}"]
        options += [f"--platform={tag}" for tag in tags]
        command = [sys.executable, "-m", "pip", "download", *options, requirement]
        return not subprocess.run(command, capture_output=True).returncode


if __name__ == "__main__":
    for requirement in compiled_dependencies():
        lacking = [name for name, tags in PLATFORMS.items() if not has_wheel(requirement, tags)]
        print(f"{requirement}: {'lacks ' + ', '.join(lacking) if lacking else 'all'}", flush=True)
