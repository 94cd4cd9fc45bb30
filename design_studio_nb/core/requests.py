"""The limits of a request that a person writes."""

from ..errors import InvalidInputError

MAX_REQUEST_CHARACTERS = 100_000


def check_request(request: str) -> str:
    if not (isinstance(request, str) and request.strip()):
        raise InvalidInputError("The request is empty. Describe what you want.")
    if len(request) > MAX_REQUEST_CHARACTERS:
        raise InvalidInputError(
            f"A request may have {MAX_REQUEST_CHARACTERS:,} characters. Put long material in a file."
        )
    return request.strip()
