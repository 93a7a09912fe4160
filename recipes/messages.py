"""Bring assets/translations/*.po up to date with the strings in the source: python -m recipes.messages"""

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from cnnviz import i18n
from cnnviz.paths import ROOT

KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}


def in_source() -> Catalog:
    """Every string that a page can show. The command line's own strings are not translated."""
    catalogue = Catalog()
    for path in sorted([*ROOT.glob("cnnviz/**/*.py"), *ROOT.glob("pages/**/*.py")]):
        if path.parent.name != "cli":
            for _line, message, _comments, _context in extract_from_file("python", path, KEYWORDS):
                catalogue.add(message, locations=[(path.relative_to(ROOT).as_posix(), None)])
    return catalogue


if __name__ == "__main__":
    for file in i18n.FOLDER.glob("*.po"):
        with file.open("rb") as old:
            translations = pofile.read_po(old)
        translations.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
        with file.open("wb") as new:
            pofile.write_po(new, translations, width=0, ignore_obsolete=True, include_lineno=False)
        print(file.name, sum(not message.string for message in translations), "untranslated")
