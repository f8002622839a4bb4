import pytest

from localhyde import settings
from localhyde.errors import InputError
from tests.conftest import cli


def write(text):
    path = settings.settings_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)


def test_no_file_means_the_defaults():
    assert settings.load() == settings.Settings()


def test_the_file_lies_under_xdg_config_home(isolated):
    assert settings.settings_file() == isolated / "config" / "localhyde" / "settings.toml"


def test_values_are_read():
    write('[search]\nmode = "hybrid"\ntemperature = 1\n[ui]\ntheme = "light"\neditor = "vi +{line} {path}"')
    assert settings.load() == settings.Settings(
        {"mode": "hybrid", "temperature": 1}, theme="light", editor="vi +{line} {path}"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '[search]\nmdoe = "auto"',
            "search.mdoe: There is no such setting. The nearest is mode under [search]",
        ),
        ('theme = "dark"', "theme: There is no such setting. The nearest is theme under [ui]"),
        ('"ui.theme" = "dark"', "ui.theme: There is no such setting"),
        ("search = 3", "search: There is no such setting"),
        ('[search]\nmode = "fast"', "search.mode: There is no mode 'fast'"),
        ('[search]\nk = "ten"', "search.k: It cannot be 'ten'. Give a whole number"),
        ("[search]\nk = true", "search.k: It cannot be True"),
        ("[search]\nhypotheses = 99", "search.hypotheses: hypotheses cannot be 99"),
        ('[ui]\ntheme = "pink"', "ui.theme: There is no theme 'pink'"),
        ('[ui]\neditor = "vi \'x"', "ui.editor: Its quotes do not pair up"),
        ("[search\n", "line 1"),
        (b"\xff\xfe[", "is not valid TOML"),
    ],
)
def test_a_mistake_is_named_by_its_key(text, expected):
    write(text)
    with pytest.raises(InputError) as raised:
        settings.load()
    assert expected in str(raised.value)
    assert str(settings.settings_file()) in str(raised.value)


def test_the_command_line_wins_over_the_file(sample):
    write('[search]\nmode = "keyword"\nk = 1')
    assert len(cli("search", "error", sample, "-l").stdout.splitlines()) == 1
    assert len(cli("search", "error", sample, "-l", "-k", "2").stdout.splitlines()) == 2


def test_a_mistake_stops_a_command_with_one_line(sample):
    write("[search]\nk = 0")
    run = cli("search", "error", sample)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "search.k" in run.stderr
