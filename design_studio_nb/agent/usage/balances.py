"""Asks DeepSeek or OpenRouter how much credit is left."""

from dataclasses import dataclass
from typing import Any

from ...errors import UnavailableError
from ..models.providers import Connection

ASK_SECONDS = 15
WITH_BALANCE = ("deepseek", "openrouter")


@dataclass(frozen=True)
class Balance:
    """`of_key` means that it is what is left of this key's limit, and not of the account's credit."""

    provider: str
    amount: float
    currency: str
    of_key: bool = False


class _Refused(UnavailableError):
    pass


def balances(account: Connection) -> list[Balance]:
    name, address = account.provider.name, account.server
    try:
        if account.provider.id == "deepseek":
            found = _get(account, address.removesuffix("/v1") + "/user/balance")["balance_infos"]
            return [Balance(name, float(item["total_balance"]), str(item["currency"])[:8]) for item in found]
        try:
            credit = _get(account, f"{address}/credits")["data"]
        except _Refused:  # The account's credit may be shown only to a management key.
            if (left := _get(account, f"{address}/key")["data"]["limit_remaining"]) is None:
                raise UnavailableError("This key has no limit and may not read the credit. See OpenRouter.") from None
            return [Balance(name, float(left), "USD", of_key=True)]
        return [Balance(name, round(float(credit["total_credits"]) - float(credit["total_usage"]), 6), "USD")]
    except (LookupError, TypeError, ValueError):
        raise UnavailableError(f"{address} did not answer with a balance. Look at {name}'s own site.") from None


def _get(account: Connection, address: str) -> Any:
    import httpx

    try:
        answer = httpx.get(address, headers={"Authorization": f"Bearer {account.key}"}, timeout=ASK_SECONDS)
    except httpx.HTTPError:
        raise UnavailableError(f"{address} could not be reached. Check the network, then try again.") from None
    if answer.status_code in (401, 403):
        raise _Refused(f"{account.provider.name} refused the key. Check it in the model settings.")
    if not answer.is_success:
        raise UnavailableError(f"{address} answered {answer.status_code}. Try again later.")
    return answer.json()
