"""The examples at the end of each `--help`."""

import click

EXAMPLES = {
    "": {
        "localhyde ~/matters/acme": "open the UI on a folder",
        'localhyde search "can we walk away early?" .': "search without the UI",
        "localhyde search --help": "each command has its own help",
    },
    "ui": {
        "localhyde": "this folder's index, or a choice of folders",
        "localhyde ui ./status": "a folder that is named like a command",
    },
    "search": {
        'localhyde search "can we walk away early?" .': "the best ranking",
        "localhyde search '\"notice period\" type:pdf'": "a phrase, in PDFs only",
        "localhyde search E-4290 --mode keyword": "loads no model",
        "localhyde search refund --all -l0 | xargs -0 ls": "every matching file",
        "vim -q <(localhyde search refund --lines)": "step through hits in an editor",
    },
    "ask": {
        'localhyde ask "When is the rent due?" .': "a short answer, with its source",
        'localhyde ask "Who repairs the roof? type:pdf"': "from PDFs only",
    },
    "index": {
        "localhyde index ~/matters/acme": "build or update its index",
        "localhyde index . --watch": "and follow every change",
        "localhyde index /media/usb --encrypt": "protect it with a passphrase",
    },
    "status": {
        "localhyde status": "what is not searched here, and why",
        "localhyde status scans/deed.pdf": "why one file is or is not in the index",
        "localhyde status --all": "every index",
    },
    "forget": {
        "localhyde forget hr/complaint.pdf": "erase a file, and keep it out",
        "localhyde forget --undo hr/complaint.pdf": "let it back in",
        "localhyde forget ~/matters/acme": "delete a folder's whole index",
    },
    "relink": {"localhyde relink ~/matters/acme ~/closed/acme": "after moving the folder"},
    "passphrase": {"localhyde passphrase ~/matters/acme": "asks for the old one, then the new"},
    "doctor": {"localhyde doctor": "after installing, or when in doubt"},
    "bundle": {"localhyde bundle /media/usb": "write the archive to a drive"},
    "eval": {
        "localhyde eval ~/matters/acme": "does HyDE help here?",
        "localhyde eval scifact --mode hybrid,auto": "two modes on a collection",
    },
    "tune": {
        "localhyde tune ~/matters/acme": "learn from the marked hits",
        "localhyde tune . --judgements questions.csv": "and from a file",
        "localhyde tune --undo": "go back",
    },
    "judgements": {"localhyde judgements list": "what has been judged here"},
    "judgements add": {"localhyde judgements add questions.csv ~/matters/acme": "question,file"},
    "judgements list": {"localhyde judgements list --json": "for a script"},
    "judgements export": {"localhyde judgements export ~/acme-beir ~/matters/acme": "for other tools"},
    "judgements clear": {"localhyde judgements clear ~/matters/acme": "asks first"},
    "models": {"localhyde models fetch": "get the default models"},
    "models fetch": {
        "localhyde models fetch": "an encoder, a reranker and a writer",
        "localhyde models fetch e5-small-v2": "one model, by name",
    },
    "models add": {"localhyde models add /media/usb/chat.gguf": "a writer from a file"},
    "models list": {"localhyde models list": "which model plays each role"},
    "models verify": {"localhyde models verify": "after copying the models"},
    "completion": {
        'eval "$(localhyde completion bash)"': "in ~/.bashrc",
        'eval "$(localhyde completion zsh)"': "in ~/.zshrc",
        "localhyde completion fish | source": "in config.fish",
    },
}


def add_examples(command: click.Command, name: str = "") -> None:
    if examples := EXAMPLES.get(name):
        width = max(map(len, examples))
        lines = (f"  {example:<{width}}  # {effect}" for example, effect in examples.items())
        command.epilog = "\n".join(["\b", "Examples:", *lines])  # \b keeps click from rewrapping.
    for word, inner in getattr(command, "commands", {}).items():
        add_examples(inner, f"{name} {word}".strip())
