"""``proofbook train``."""

import argparse
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from lib.cli.arguments import Commands, positive

# Each is a module of lib.experiments that has PRESETS, a dictionary of studies.
_EXPERIMENTS = ("images", "emotions", "speech")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="run the longer experiments",
        description="Compare methods over seeds. To resume, run the same command again.",
    )
    parser.add_argument(
        "experiment", nargs="?", choices=_EXPERIMENTS, help="leave it out to list the presets"
    )
    parser.add_argument("--preset", default="standard", metavar="NAME", help="default: standard")
    parser.add_argument("--seeds", type=positive, metavar="N", help="default: the preset's")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: runs/EXPERIMENT-PRESET")
    parser.add_argument("--device", metavar="NAME", help="as in torch: cpu, cuda, cuda:1, mps")
    parser.set_defaults(run=_train, extra="training")


def _train(options: argparse.Namespace) -> None:
    from lib.datasets import DamagedData
    from lib.experiments import StudyError, run_study

    if options.experiment is None:
        for experiment in _EXPERIMENTS:
            for name, study in import_module(f"lib.experiments.{experiment}").PRESETS.items():
                print(f"{experiment:<10}{name:<10}{study.about}")
        return
    presets = import_module(f"lib.experiments.{options.experiment}").PRESETS
    if options.preset not in presets:
        raise SystemExit(
            f"proofbook: {options.experiment} has no preset {options.preset!r}; "
            f"choose from {', '.join(presets)}."
        )
    study = replace(presets[options.preset], seeds=options.seeds or presets[options.preset].seeds)
    command = (
        f"proofbook train {options.experiment} --preset {options.preset} --seeds {study.seeds}"
    )
    if options.device:
        command += f" --device {options.device}"
    folder = options.out or Path("runs", f"{options.experiment}-{options.preset}")
    try:
        results = run_study(study, folder, command=command, progress=True, device=options.device)
    except (StudyError, DamagedData) as error:
        raise SystemExit(f"proofbook: {error}") from None
    print(results.summary())
    print(f"Results: {folder / 'results.json'}")
