"""After any edits, renames, deletions and interruptions, an index equals a fresh build."""

from contextlib import suppress
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

import localhyde
from tests.conftest import write_files
from tests.safety.killing import WORDS
from tests.safety.support import PASSPHRASE, assert_equals_fresh_build

NAMES = st.sampled_from(["a.md", "A.md", "b.txt", "c.md", "sub/a.md", "sub/d.txt", "sub/e.xyz"])
# Few enough that files often share passages, and with them vectors.
SECTIONS = [f"# {first}\n\nThe {first} and the {second}." for first in WORDS[:4] for second in WORDS[4:8]]
TEXTS = st.lists(st.sampled_from(SECTIONS), max_size=6).map("\n\n".join)


def test_any_history_equals_a_fresh_build(tmp_path, models, small_graphs):
    numbers = count()

    class History(RuleBasedStateMachine):
        index = None

        @initialize(
            files=st.dictionaries(NAMES, TEXTS, min_size=3), passphrase=st.sampled_from([None, PASSPHRASE])
        )
        def start(self, files, passphrase):
            self.folder, self.passphrase = tmp_path / str(next(numbers)), passphrase
            write_files(self.folder, files | {"every.md": "\n\n".join(SECTIONS[::2])})
            self.index = localhyde.open(self.folder, passphrase=passphrase)
            self.index.update()

        def files(self):
            return sorted(path for path in self.folder.rglob("*") if path.is_file())

        @rule(name=NAMES, text=TEXTS)
        def write(self, name, text):
            write_files(self.folder, {name: text})

        @precondition(files)
        @rule(data=st.data(), name=st.none() | NAMES)
        def delete_or_rename(self, data, name):
            files = self.files()
            path = files[data.draw(st.integers(0, len(files) - 1))]
            (self.folder / "sub").mkdir(exist_ok=True)
            path.replace(self.folder / name) if name else path.unlink()

        @rule(reports=st.integers(1, 6), reopen=st.booleans())
        def update_until_interrupted(self, reports, reopen):
            made = count()

            def report(progress):
                if next(made) == reports:
                    raise InterruptedError

            with suppress(InterruptedError):
                self.index.update(report)
            self.index.search("tenant", "hybrid")  # Fills the caches that later changes must empty.
            if reopen:
                self.index.close()
                self.index = localhyde.open(self.folder, passphrase=self.passphrase)

        def teardown(self):
            if self.index:
                with self.index:
                    self.index.update()
                    assert_equals_fresh_build(self.index)

    # Shrinking would take minutes, and these histories are short already.
    limits = settings(max_examples=5, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(History, settings=limits)
