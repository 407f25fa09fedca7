import sys
from subprocess import check_output

from tests.support.api import NEW_INVENTION, train_model

CLASSIFY = """
import sys
from scorestyle_cli.main import scorestyle
scorestyle(["classify", sys.argv[1]], standalone_mode=False)
print("imported:", *{"sqlalchemy", "pydantic", "scipy", "pandas", "rich"} & set(sys.modules))
"""


def test_the_command_asks_a_published_model_without_slow_imports(
    stocked_settings, monkeypatch, tmp_path
):
    model_id = train_model(stocked_settings, recipe="default")
    monkeypatch.setenv("SCORESTYLE_HOME", str(stocked_settings.home))
    (tmp_path / "new.krn").write_bytes(NEW_INVENTION)
    command = [sys.executable, "-c", CLASSIFY, tmp_path / "new.krn"]
    printed = check_output(command, encoding="utf-8")
    assert f"[model {model_id}]" in printed and printed.endswith("imported:\n")
