"""pandas, matplotlib and tqdm, which are imported only when they are used."""

import importlib
from typing import Any

from ._errors import NotBuiltError


def optional(module: str) -> Any:
    """The module, or an error that says how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0].replace("PIL", "pillow")
        raise NotBuiltError(f"this needs {package}: pip install {package}") from error


def data_frame(columns: Any, **attrs: Any) -> Any:
    """A pandas DataFrame of these columns, with these `attrs`."""
    frame = optional("pandas").DataFrame(columns)
    frame.attrs.update(attrs)
    return frame
