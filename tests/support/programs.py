"""Programs that the tests run, from conda-forge."""

from toolkeep.embedded import conda


def _program(package, version, name):
    return conda.install(f"{package} {version}.*", conda.default_programs_dir() / f"{package}-{version}") / name


def weed():
    return _program("seaweedfs", "4.18", "weed")


def ripgrep():
    return _program("ripgrep", "15", "rg")
