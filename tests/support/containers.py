"""Runs Toolkeep under runc, the program with which Docker and Kubernetes start containers.

No image is built. The container's root has this machine's Python and checkout in its place, read-only.
"""

import json
import os
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path

from tests.support.programs import runc

_FIRST_HOST_ID = 1_000_000
_SHARED = {"/usr", "/bin", "/lib", "/lib64", sys.prefix, sys.base_prefix, str(Path(__file__).parents[2] / "app")}


@dataclass(kw_only=True)
class Container:
    """It has no capabilities, gains no privileges, and has no network but its own loopback."""

    folder: Path
    arguments: list[str]
    environment: dict[str, str]
    user: int
    volume: str
    read_only_folders: dict[str, Path]
    seccomp: dict | None
    masks_proc: bool
    has_user_namespace: bool

    def __enter__(self):
        (self.folder / "root/tmp").mkdir(parents=True)  # bubblewrap mounts over it, and the image's base has it.
        (self.folder / "volume").mkdir(0o700)
        owner = self.user + _FIRST_HOST_ID * self.has_user_namespace
        os.chown(self.folder / "volume", owner, owner)
        if self.has_user_namespace:
            for place in ("root", "root/tmp"):  # runc makes the mount points, and the checkout may lie in /tmp.
                os.chown(self.folder / place, _FIRST_HOST_ID, _FIRST_HOST_ID)
        (self.folder / "config.json").write_text(json.dumps(self._specification()))
        self._runc, self._name = [runc(), "--root", self.folder / "state"], f"toolkeep-test-{uuid.uuid4().hex}"
        self.process = subprocess.Popen(
            [*self._runc, "run", "--bundle", self.folder, self._name], stdout=subprocess.PIPE, text=True
        )
        return self

    def __exit__(self, *_):
        subprocess.run([*self._runc, "delete", "--force", self._name], capture_output=True)
        self.process.communicate(timeout=30)

    def execute(self, *command):
        return subprocess.run([*self._runc, "exec", self._name, *command], capture_output=True, text=True)

    def stop(self):
        """Returns the exit status after a SIGTERM."""
        subprocess.run([*self._runc, "kill", self._name, "TERM"], check=True)
        return self.process.wait(30)

    def _specification(self):
        shared = {path: path for path in sorted(_SHARED) if Path(path).exists()} | self.read_only_folders
        mounts = [
            {"destination": "/proc", "type": "proc", "source": "proc"},
            {"destination": "/dev", "type": "tmpfs", "source": "tmpfs", "options": ["nosuid", "mode=755"]},
            {"destination": "/dev/shm", "type": "tmpfs", "source": "shm", "options": ["nosuid", "noexec", "nodev"]},
            {"destination": self.volume, "source": str(self.folder / "volume"), "options": ["rbind"]},
            *({"destination": at, "source": str(path), "options": ["rbind", "ro"]} for at, path in shared.items()),
        ]
        kinds = ["pid", "network", "ipc", "uts", "mount", *["user"] * self.has_user_namespace]
        linux = {"namespaces": [{"type": kind} for kind in kinds], "seccomp": self.seccomp}
        if self.has_user_namespace:
            linux["uidMappings"] = linux["gidMappings"] = [{"containerID": 0, "hostID": _FIRST_HOST_ID, "size": 65536}]
        if self.masks_proc:
            linux |= {"maskedPaths": ["/proc/keys"], "readonlyPaths": ["/proc/sys"]}
        environment = self.environment | {"PATH": f"{Path(sys.executable).parent}:/usr/bin"}
        process = {
            "args": ["toolkeep", *self.arguments],
            "env": [f"{name}={value}" for name, value in environment.items()],
            "cwd": "/",
            "user": {"uid": self.user, "gid": self.user},
            "capabilities": {},
            "noNewPrivileges": True,
        }
        root = {"path": "root", "readonly": True}
        return {"ociVersion": "1.0.2", "process": process, "root": root, "mounts": mounts, "linux": linux}
