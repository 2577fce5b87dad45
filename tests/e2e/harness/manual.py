"""The commands of docs/install.md, so that the tests run what the page says."""

from tests.docs.pages import blocks


def find_block(prefix):
    """Returns the command lines of the only code block that has a line starting with `prefix`."""
    candidates = ([command.text for command in block] for block in blocks("docs/install.md"))
    [lines] = (lines for lines in candidates if any(line.startswith(prefix) for line in lines))
    return lines


# The image that the page builds and pushes. The node gets it by import, and never pulls.
IMAGE_REFERENCE = find_block("docker push")[-1].split()[-1]
IMAGE_REPOSITORY, IMAGE_TAG = IMAGE_REFERENCE.split(":")
