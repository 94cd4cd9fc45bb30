"""Words what went wrong with a model request, with the next step and without the key."""

import pydantic_ai
from pydantic_ai import ModelResponse, exceptions

from ...errors import AgentError, StudioError
from ..models.providers import Connection

_FILTERED = "The provider's content filter stopped the answer. Reword the request, or connect another model."
_GAVE_UP = ("insufficient_system_resource", "aborted", "OTHER")
"""Reasons of DeepSeek and Google that the library puts in no category."""
_ADVICE: dict[type[Exception], str] = {
    exceptions.ModelQuotaExceededError: "The account has no credit or quota left. Top it up or connect another model.",
    exceptions.ModelRateLimitError: "The provider is limiting requests. Wait a little and try again.",
    exceptions.ModelNotFoundError: "The server does not know this model or address. Check both in the model settings.",
    exceptions.ModelContextWindowExceededError: "The request is too long for this model. Lower context_tokens.",
    exceptions.ModelRequestRejectedError: "The provider rejected the request. Change it, or connect another model.",
}


def require_finished(response: ModelResponse) -> None:
    """A stream that ended early comes back as a success, and its half of a file must never be written."""
    reason = (response.provider_details or {}).get("finish_reason")
    if response.finish_reason == "content_filter":
        raise AgentError(f"{_FILTERED} It gave the reason {reason or 'refusal'}.")
    if reason is None:
        raise AgentError("The model's answer was cut off before its end. No half-written file was saved. Try again.")
    if response.finish_reason == "length":
        raise AgentError("The model reached its output limit in mid-answer. Ask for a smaller part at a time.")
    if response.finish_reason == "error" or reason in _GAVE_UP:
        raise AgentError(f"The provider gave up in mid-answer, with the reason {reason}. Try again.")


def explain(error: Exception, connection: Connection) -> StudioError:
    """Any failure of a model call, as an error of ours."""
    if isinstance(error, StudioError):
        return error
    server, said = connection.server_name, connection.redact(str(error))[:400]
    if isinstance(error, pydantic_ai.ModelHTTPError):
        said = connection.redact(_server_message(error.body))[:400]
        message = f"{_advice(error, connection)} {server} answered {error.status_code}: {said}"
    elif isinstance(error, exceptions.ContentFilterError):
        message = f"{_FILTERED} {said}"
    elif isinstance(error, TimeoutError | exceptions.ModelTimeoutError):
        message = f"{server} did not answer in time. Try again, or connect another model."
    elif connection.provider.cloud_credentials and not connection.key:
        message = f"The request to {server} failed. Check this machine's cloud credentials and the network. {said}"
    elif isinstance(error, pydantic_ai.ModelConnectionError):
        message = f"The connection to {server} failed or was cut. Check the address and the network, then try again."
    else:
        message = f"The model's answer could not be used: {said}"
    return AgentError(message)


def _advice(error: pydantic_ai.ModelHTTPError, connection: Connection) -> str:
    if isinstance(error, exceptions.ModelAuthenticationError):
        if connection.key and error.status_code == 403:
            return "The key may not use this model. Check the key and the model's name."
        if connection.key:
            return "The key was refused. Check it in the model settings."
        if connection.provider.cloud_credentials:
            return "This machine's cloud credentials were refused. Renew them, or enter a key in the model settings."
        return (
            "The server wants a key, and none was sent. Enter it in the model settings. "
            "Without a system keyring, a key that was typed earlier is forgotten when the kernel stops."
        )
    if isinstance(error, exceptions.ModelRateLimitError) and error.retry_after:
        return f"The provider is limiting requests. Try again in {error.retry_after:.0f} s."
    fitting = (advice for kind, advice in _ADVICE.items() if isinstance(error, kind))
    return next(fitting, "Try again, or connect another model.")


def _server_message(body: object) -> str:
    match body:
        case {"message": message, "metadata": {"raw": raw}}:  # OpenRouter passes on its own provider's words.
            return f"{message}: {raw}"
        case {"error": inner} | {"Error": inner} | {"message": inner} | {"Message": inner}:
            return _server_message(inner)
    return str(body)
