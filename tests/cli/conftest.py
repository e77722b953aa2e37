import io
import json
import sys

import pytest

from toolkeep.cli.main import main


@pytest.fixture
def run(server, monkeypatch, capsysbinary, tmp_path):
    """Runs a command in this process, and returns its output. `status` is the exit status that it must have.

    `answer` is typed in, `terminal` makes standard output pass for one, and `piped` returns its bytes alone.
    """
    for name, value in {"URL": server.url, "TOKEN": server.admin_token, "DATA_DIR": str(tmp_path / "none")}.items():
        monkeypatch.setenv(f"TOOLKEEP_{name}", value)
    monkeypatch.delenv("TOOLKEEP_TENANT", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def command(*arguments, status=0, answer="", terminal=False, piped=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(answer.encode())))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        monkeypatch.setattr(sys, "argv", ["toolkeep", *map(str, arguments)])
        with pytest.raises(SystemExit) as caught:
            main()
        out, err = capsysbinary.readouterr()
        assert caught.value.code == status, err
        return json.loads(out) if "--json" in arguments else out if piped else (out + err).decode()

    return command
