"""The command line's entry point, and the one place where errors become one-line messages."""

import gc
import io
import os
import sys
import warnings

import click

from fifthcard.cli import commands
from fifthcard.core.errors import FifthcardError
from fifthcard.core.printing import printable

_LIBRARIES = "OpenCV needs system libraries that are missing: install libgl1 and libglib2.0-0 (Debian, Ubuntu)"


def _is_out_of_memory(error: Exception) -> bool:
    """OpenCV and ONNX Runtime raise their own errors for that."""
    words = ("Insufficient memory", "bad_alloc", "Failed to allocate", "out of memory")
    return isinstance(error, MemoryError) or any(word in str(error) for word in words)


def run(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    status, message = 1, None
    try:
        return int(commands.main(arguments, "fifthcard", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.ClickException as error:
        status, message = error.exit_code, error.format_message()
    except click.Abort:
        status = 130
    except FifthcardError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except ImportError as error:
        lacks_libraries = any(name in str(error) for name in ("libGL", "libglib", "libgthread", "libxcb"))
        message = _LIBRARIES if lacks_libraries else f"a library cannot be loaded, so install it again: {error}"
    except Exception as error:
        if not _is_out_of_memory(error):
            raise
        message = "there is not enough memory for this input"
    if message:
        click.echo("fifthcard: " + printable(" ".join(message.splitlines())), err=True)
    return status


def main() -> None:
    # Only small matrices are multiplied here, and a pool of BLAS threads would spin after each one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.filterwarnings("ignore", module=r"PIL\.")  # About odd metadata, in pictures that open all the same.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run()
    gc.freeze()  # Spares the search for garbage as Python ends, which takes as long as watching a second of video.
    sys.exit(status)


if __name__ == "__main__":
    main()
