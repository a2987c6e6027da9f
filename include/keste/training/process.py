"""Start the training process, and follow it."""

import json
import logging
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from keste.errors import InputError, ModelError
from keste.training.job import JOB, Job
from keste.types.curves import Curves

log = logging.getLogger(__name__)

EVENT = "keste-event "


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def job(self) -> Path:
        return self.root / "job.json"

    @property
    def start(self) -> Path:
        return self.root / "start"

    @property
    def checkpoints(self) -> Path:
        return self.root / "checkpoints"

    @property
    def model(self) -> Path:
        return self.root / "model"

    @property
    def curves(self) -> Path:
        return self.root / "curves.json"


def run_job(job: Job, workspace: Workspace, keep_checkpoint: Callable[[bytes], None]) -> Curves:
    """Goes on from any checkpoints in the workspace, and leaves the model there."""
    workspace.job.write_bytes(JOB.dump_json(job))
    workspace.model.mkdir(exist_ok=True)
    command, environment = _launch(job.settings.processes)
    output: deque[str] = deque(maxlen=12)
    with subprocess.Popen(
        [*command, str(workspace.root)],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                before, _, event = line.partition(EVENT)
                output.extend(filter(None, [before.strip()]))
                if event:
                    _handle(json.loads(event), keep_checkpoint)
            status = process.wait()
        finally:
            process.terminate()
    if status < 0:
        raise ModelError(f"the training process was killed by signal {-status}. A retry resumes it")
    if status:
        raise ModelError("the training process failed:\n" + "\n".join(output))
    return TypeAdapter(Curves).validate_json(workspace.curves.read_bytes())


def _launch(processes: int) -> tuple[list[str], dict[str, str]]:
    """Trainer and accelerate take the rest from the variables that torchrun sets."""
    module, environment = ["-m", "keste.training.child"], dict(os.environ)
    if processes > 1:
        meeting = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
        return [
            sys.executable,
            "-m",
            "torch.distributed.run",
            f"--nproc-per-node={processes}",
            *meeting,
            *module,
        ], environment
    # One process that saw several GPUs would try to share each batch among them.
    environment["CUDA_VISIBLE_DEVICES"] = environment.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    return [sys.executable, *module], environment


def _handle(event: dict[str, str], keep_checkpoint: Callable[[bytes], None]) -> None:
    if "error" in event:
        raise (ModelError if event["error"].startswith("cannot load") else InputError)(event["error"])
    if "checkpoint" in event:
        keep_checkpoint(Path(event["checkpoint"]).read_bytes())
        Path(event["checkpoint"]).unlink()
    else:
        log.info("%s", event["progress"])
