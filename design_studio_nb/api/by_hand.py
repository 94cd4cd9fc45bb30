"""The members of a design for editing by hand and for review."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from ..design import Design
    from ..editing.changes.changes import Changes
    from ..editing.comments.comments import Comments
    from ..editing.edit.knobs import Knobs
    from ..editing.files.editor import FileEditor


class ByHand:
    @property
    def changes(self) -> "Changes":
        """The hunks of agents and outside editors that await review."""
        from ..editing.changes.changes import Changes

        return Changes.on(cast("Design", self).folder)

    @property
    def editor(self) -> "FileEditor":
        """Opens files, and saves them with a merge if they changed meanwhile."""
        from ..editing.files.editor import FileEditor

        return FileEditor(cast("Design", self).folder)

    @cached_property
    def comments(self) -> "Comments":
        """The notes pinned to its elements."""
        from ..editing.comments.comments import Comments

        return Comments(cast("Design", self))

    @cached_property
    def knobs(self) -> "Knobs":
        """Typed controls for its tokens."""
        from ..editing.edit.knobs import Knobs

        return Knobs(cast("Design", self))
