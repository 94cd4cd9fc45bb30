"""Counts a run's requests and tokens: as the provider reports them, or with a tokenizer where it reports none."""

import base64
import io
import json
import math
from contextlib import contextmanager
from unittest.mock import patch

import tiktoken
from openai.resources.chat.completions import AsyncCompletions
from PIL import Image

from design_studio_nb.agent.usage.meter import Meter

ENCODING = "o200k_base"
MESSAGE_TOKENS = 4
"""What marks a message's role and its end."""


@contextmanager
def counting(result):
    """Only OpenAI-compatible servers may leave out the usage, so only what is sent to those is kept for counting."""
    with (
        patch.object(Meter, "book", autospec=True, side_effect=Meter.book) as booked,
        patch.object(AsyncCompletions, "create", autospec=True, side_effect=AsyncCompletions.create) as sent,
    ):
        try:
            yield
        finally:
            reported = [call.args[2][0] for call in booked.call_args_list]
            if all(reported) or not sent.call_args_list:
                result.prompt_tokens, result.counted_by = reported, "the provider"
            else:
                result.prompt_tokens = [prompt_tokens(call.kwargs) for call in sent.call_args_list]
                result.counted_by = f"{ENCODING}, with tools as JSON and images by OpenAI's tile rule"


def prompt_tokens(request):
    tools = request.get("tools")
    texts, images = [json.dumps(tools, ensure_ascii=False, separators=(",", ":"))] if tools else [], []
    for message in request["messages"]:
        for part in content_parts(message):
            if part["type"] == "text":
                texts.append(part["text"])
            else:
                images.append(image_bytes(part))
        texts += [call["function"]["name"] + call["function"]["arguments"] for call in message.get("tool_calls", ())]
    encoding = tiktoken.get_encoding(ENCODING)
    words = sum(len(encoding.encode_ordinary(text)) for text in texts)
    return words + sum(map(image_tokens, images)) + MESSAGE_TOKENS * len(request["messages"])


def content_parts(message):
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def image_bytes(part):
    return base64.b64decode(part["image_url"]["url"].partition(",")[2])


def image_tokens(data):
    """An image is fitted into 2048 px and to 768 on its short side, and costs 85 tokens and 170 a 512 px tile."""
    size = Image.open(io.BytesIO(data)).size
    scale = min(1, 2048 / max(size), 768 / min(size))
    return 85 + 170 * math.prod(math.ceil(round(side * scale) / 512) for side in size)
