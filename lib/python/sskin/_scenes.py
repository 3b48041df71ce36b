"""The paper's scenes."""

__all__: list[str] = []
