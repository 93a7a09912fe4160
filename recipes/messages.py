"""Bring assets/translations/*.po up to date with the strings in the source: python -m recipes.messages"""

from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from cnnviz import i18n
from cnnviz.features import zoo
from cnnviz.paths import ROOT

KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
# Babel fills the other fields with placeholder names and addresses.
HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


def in_source() -> Catalog:
    """Every string that a page can show. The command line's own strings are not translated."""
    catalogue = Catalog()
    for path in sorted([*ROOT.glob("cnnviz/**/*.py"), *ROOT.glob("pages/**/*.py")]):
        if path.parent.name != "cli":
            for _line, message, _comments, _context in extract_from_file("python", path, KEYWORDS):
                catalogue.add(message, locations=[(path.relative_to(ROOT).as_posix(), None)])
    for name in zoo.imagenet_classes():
        catalogue.add(name, locations=[("ImageNet", None)])
    return catalogue


def read(file: Path) -> Catalog:
    with file.open("rb") as source:
        return pofile.read_po(source)


def save(translations: Catalog, file: Path) -> None:
    fields = [f'"{name}: {value}\\n"\n' for name, value in translations.mime_headers if name in HEADERS]
    header = ["# The interface of cnnviz, model-translated from English.\n", 'msgid ""\n', 'msgstr ""\n', *fields, "\n"]
    entries = pofile.generate_po(translations, width=0, omit_header=True, ignore_obsolete=True, include_lineno=False)
    file.write_text("".join([*header, *entries]).rstrip() + "\n", "utf-8", newline="\n")


def untranslated(translations: Catalog) -> list[str]:
    """The English of each message that would still be shown in English."""
    return [
        str(message.id)
        for message in translations
        if message.id and (message.fuzzy or not all(message.string if message.pluralizable else [message.string]))
    ]


if __name__ == "__main__":
    for file in i18n.FOLDER.glob("*.po"):
        translations = read(file)
        translations.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
        save(translations, file)
        print(file.name, len(untranslated(translations)), "untranslated")
