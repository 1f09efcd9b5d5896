"""MkDocs hooks: the README becomes the home page, and the reference is generated from the code."""

import re
from pathlib import Path

import reference
from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]
LOCAL_LINK = re.compile(r"(?<=\]\()(?!https?:|#)[^)#]+")


def on_files(files, config):
    def moved(link):
        """Files outside docs/ are copied into the site, so that MkDocs checks these links too."""
        path = link[0]
        if path.startswith("docs/"):
            return path.removeprefix("docs/")
        place = f"repository/{path}"
        if (ROOT / path).is_file() and place not in files.src_uris:
            files.append(File.generated(config, place, abs_src_path=str(ROOT / path)))
        return place

    home = LOCAL_LINK.sub(moved, (ROOT / "README.md").read_text(encoding="utf-8"))
    files.append(File.generated(config, "index.md", content=home))
    for name, text in reference.pages().items():
        files.append(File.generated(config, f"reference/{name}.md", content=text))
    return files


def on_page_markdown(markdown, page, **_):
    """Link to the generated pages on the site only, since the repository does not hold them."""
    if page.file.src_uri != "reference.md":
        return markdown
    return re.sub(r"(?m)^\| (\w+) (?=\|.*`)", lambda m: _link(m[1]), markdown)


def _link(title):
    return f"| [{title}](reference/{title.lower()}.md) "
