"""Builds the browser bundle whenever a wheel is built, so that installing the wheel needs no Node."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("npm"):
            raise RuntimeError("Building Soft Focus from source needs Node 20 or newer. Its wheel does not.")
        root = Path(self.root)
        if not (root / "node_modules").exists():
            subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=root, check=True)
        shutil.rmtree(root / "static" / "dist", ignore_errors=True)
        subprocess.run(["npm", "run", "-s", "build"], cwd=root, check=True)
