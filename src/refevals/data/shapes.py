"""The shapes in which models, agents and frameworks return replies, as data.

A path is dotted, as in "choices.0.message", and "*" is every item. Names are in snake case, and
stand for their camel case too. To read a new vendor's replies, add its shapes here.
"""

from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal, NamedTuple

Speaker = Literal["assistant", "user", "other"]
Marks = Mapping[str, Any]
"""How a shape is known: for each path, the type of what is there, or a set of possible values."""

ANSWER_NAMES = frozenset(
    {"output", "outputs", "answer", "answers", "response", "result", "text", "content"}
    | {"prediction", "reference", "references", "expected", "ground_truth"}
)
QUESTION_NAMES = ("question", "query", "input", "prompt")


class Ending(Enum):
    """Why a model stopped."""

    FINISHED = "finished"
    CUT_OFF = "cut off"
    FILTERED = "filtered"
    FAILED = "failed"


ENDING_PATHS = (
    *("finish_reason", "stop_reason", "done_reason", "completion_reason"),
    "incomplete_details.reason",
)
ENDING_HOLDERS = ("response_metadata", "generation_info")
"""Where LangChain keeps what the vendor said."""
ENDINGS = {
    **dict.fromkeys(["length", "max_tokens", "max_output_tokens"], Ending.CUT_OFF),
    **dict.fromkeys(["model_length", "model_context_window_exceeded"], Ending.CUT_OFF),
    **dict.fromkeys(["content_filter", "content_filtered", "safety", "spii"], Ending.FILTERED),
    **dict.fromkeys(["recitation", "blocklist", "prohibited_content"], Ending.FILTERED),
    **dict.fromkeys(["malformed_function_call", "unexpected_tool_call"], Ending.FAILED),
    **dict.fromkeys(["stop", "end_turn", "stop_sequence", "complete", "finish"], Ending.FINISHED),
    **dict.fromkeys(["tool_calls", "tool_call", "tool_use", "function_call"], Ending.FINISHED),
}


class Shape(NamedTuple):
    """An envelope. Each path is optional, and what they lead to is read in this order."""

    marks: Marks
    history: str | None = None
    """To earlier messages, which may be absent."""
    inside: str | None = None
    """To another envelope, a message, or a list of them. Without one, this is not the shape."""
    calls: str | None = None
    message: str | None = None
    """To the assistant's message, which need not name its role and may be absent."""
    content: str | None = None
    """To the assistant's text or blocks."""
    answer: str | None = None
    """To a value that is the answer, in place of the last message."""
    is_state: bool = False
    """Whether one of the answer names also gives such a value."""
    choice: str | None = None
    """To what says why the model stopped, if that is not the envelope itself."""
    ending: Ending | None = None
    is_piece: bool = False
    """Whether it can be one chunk of a stream."""
    is_frame: bool = False
    """Whether it stands around each item of a conversation, also one that is no message."""
    may_be_data: bool = False
    """Whether a record of fields can have the same marks."""


_LIST = list, tuple
_CHOICE, _CANDIDATE = "choices.0", "candidates.0"
_GEMINI = Shape(
    {},
    history="automatic_function_calling_history",
    message="candidates.0.content",
    choice=_CANDIDATE,
    is_piece=True,
)
_LAST_EVENTS = {"response.completed", "response.incomplete", "response.failed"}
_STREAM_MODES = {"updates", "values", "messages"}

SHAPES = (
    # OpenAI, and the servers that imitate it
    Shape({"object": {"response"}, "status": {"failed"}}, content="output", ending=Ending.FAILED),
    Shape({"object": {"response"}, "output": _LIST}, content="output"),
    Shape({"choices.0.message": dict}, message="choices.0.message", choice=_CHOICE),
    Shape({"choices.0.delta": dict}, message="choices.0.delta", choice=_CHOICE, is_piece=True),
    Shape({"choices": _LIST, "object": {"chat.completion.chunk", ""}}, is_piece=True),
    Shape({"object": {"text_completion"}}, content="choices.0.text", choice=_CHOICE, is_piece=True),
    Shape({"type": _LAST_EVENTS}, inside="response"),
    Shape({"-1.type": _LAST_EVENTS}, inside="-1.response"),
    # Lines of batch results: OpenAI's, Anthropic's and Bedrock's
    Shape({"custom_id": str}, inside="response.body"),
    Shape({"custom_id": str}, inside="result.message"),
    Shape({"record_id": str}, inside="model_output"),
    Shape({"custom_id": str, "error.message": str}, ending=Ending.FAILED),
    Shape({"custom_id": str, "response.body.error": dict}, ending=Ending.FAILED),
    Shape(
        {"custom_id": str, "result.type": {"errored", "canceled", "expired"}}, ending=Ending.FAILED
    ),
    # Gemini
    _GEMINI._replace(marks={"candidates.0.content.parts": _LIST}),
    _GEMINI._replace(marks={"candidates.0.content.role": {"model"}}),
    _GEMINI._replace(marks={"candidates.0.finish_reason": str}),
    Shape({"prompt_feedback.block_reason": str}, ending=Ending.FILTERED),
    # Bedrock Converse
    Shape({"stop_reason": str, "output.message.role": str}, inside="output.message"),
    # Ollama
    Shape({"done": bool, "message.role": str}, inside="message", is_piece=True),
    Shape({"done": bool, "model": str, "response": str}, content="response", is_piece=True),
    Shape({"done": bool, "model": str, "thinking": str}, content="response", is_piece=True),
    # LangChain
    Shape({"generations.0.0": dict}, inside="generations.0.0"),  # A list for each prompt.
    Shape({"generations.0": dict}, inside="generations.0"),
    Shape({"generations.0.0.text": str}, content="generations.0.0.text", choice="generations.0.0"),
    Shape({"generations.0.text": str}, content="generations.0.text", choice="generations.0"),
    Shape({"intermediate_steps.0.0.tool": str}, calls="intermediate_steps.*.0", is_state=True),
    Shape(
        {"intermediate_steps": _LIST, "chat_history": _LIST},
        calls="intermediate_steps.*.0",
        is_state=True,
    ),
    Shape({"0.0.tool": str, "0.0.log": str}, calls="*.0"),
    # LangGraph
    Shape({"value": object, "interrupts": _LIST}, answer="value"),
    Shape({"type": _STREAM_MODES, "ns": _LIST}, inside="data", is_frame=True),
    Shape({"1.langgraph_node": str}, inside="0"),
    Shape({"0": _STREAM_MODES, "1": (dict, *_LIST)}, inside="1", is_frame=True),
    # pydantic-ai and the OpenAI Agents SDK
    Shape({"_state.message_history": _LIST}, history="_state.message_history", answer="output"),
    Shape({"new_items": _LIST}, inside="new_items", answer="final_output"),
    Shape({"new_items": _LIST, "raw_responses": _LIST}, answer="final_output"),
    Shape({"raw_item": dict, "type": str}, inside="raw_item", is_frame=True),
    # Anywhere
    Shape({"message": dict, "finish_reason": str}, message="message"),
    Shape({"message": dict}, inside="message"),
    Shape({"messages": object}, inside="messages", answer="structured_response", is_state=True),
)
UPDATES = Shape({}, inside="*", may_be_data=True)
"""LangGraph's updates by node, as in {"agent": {"messages": [...]}}. Their keys can be any."""

SIGNS: tuple[Marks, ...] = (
    *(
        {f"{holder}.{count}": int}
        for holder in ("usage", "usage_metadata", "token_usage", "tokens", "billed_units")
        for count in ("total_tokens", "output_tokens", "completion_tokens", "total_token_count")
    ),
    *({count: int} for count in ("prompt_token_count", "input_text_token_count", "eval_count")),
    *({path: set(ENDINGS)} for path in ENDING_PATHS),
    *(
        {role: {"assistant", "ai", "model", "bot", "chatbot", "gpt"}, words: (str, dict, *_LIST)}
        for role in ("role", "from", "sender", "speaker", "author")
        for words in ("content", "contents", "parts", "text", "message", "value", "body")
    ),
    {"object": {"response", "chat.completion"}},
    {"type": {"message_start", "content_block_delta", "response.output_text.delta"}},
)
"""What shows that a value is a response or a conversation, although it has none of the shapes."""

SPEAKERS: dict[str, Speaker] = {
    **dict.fromkeys(["assistant", "ai", "AIMessage", "AIMessageChunk"], "assistant"),
    **dict.fromkeys(["user", "human", "HumanMessage"], "user"),
    **dict.fromkeys(["system", "developer", "tool", "function"], "other"),
    **dict.fromkeys(["SystemMessage", "ToolMessage"], "other"),
}
"""By a message's role or type."""
OTHER_SPEAKERS: tuple[tuple[Marks, Speaker], ...] = (
    ({"role": {"model"}}, "assistant"),
    ({"kind": {"response"}, "parts.0.part_kind": str}, "assistant"),
    ({"kind": {"response"}, "parts": _LIST, "usage": dict}, "assistant"),
    ({"kind": {"request"}, "parts.0.part_kind": str}, "user"),
)
CONTENT_PATHS = ("content", "parts", "blocks", "refusal", "audio.transcript")
SILENT_KEYS = frozenset(
    {"content", "reasoning", "reasoning_content", "reasoning_details", "thinking", "annotations"}
)
"""An assistant's message with one of these is a message, even if it says nothing."""
HIDDEN: tuple[Marks, ...] = ({"thought": {True}}, {"phase": {"commentary"}})
"""Messages and blocks whose text is not the reply."""


class Block(NamedTuple):
    """One part of a message's content, or one item of a response's output."""

    holds: Literal["text", "call", "result", "aside", "media", "block"]
    """A result is what a tool gave. An aside is reasoning, or the vendor's own work."""
    paths: tuple[str, ...] = ()
    """To the text, the call's arguments or the inner block. The first that is there counts."""
    name: str | None = None
    """Of a tool whose calls do not name it."""


KIND_PATHS = ("part_kind", "block_type", "type")
NAME_PATHS = ("tool_name", "extras.tool_name", "name", "tool")
CALL = Block("call", ("args", "arguments", "input", "tool_input"))

BLOCKS: dict[str, Block] = {
    **dict.fromkeys(
        ["function", "function_call", "tool_call", "invalid_tool_call", "tool_call_chunk"], CALL
    ),
    **dict.fromkeys(["tool_use", "mcp_tool_use", "tool-call", "mcp_call"], CALL),
    **dict.fromkeys(["custom", "custom_tool_call", "mcp_approval_request"], CALL),
    "shell_call": Block("call", ("action",), "shell"),
    "local_shell_call": Block("call", ("action",), "local_shell"),
    "computer_call": Block("call", ("action", "actions"), "computer"),
    "apply_patch_call": Block("call", ("operation",), "apply_patch"),
    **dict.fromkeys(
        ["text", "input_text", "output_text", "user-prompt"], Block("text", ("text", "content"))
    ),
    "refusal": Block("text", ("refusal", "text")),
    "citations_content": Block("text", ("citations_content.content.*.text",)),
    **dict.fromkeys(["audio", "output_audio", "speech"], Block("text", ("transcript",))),
    "non_standard": Block("block", ("value",)),
    **dict.fromkeys(
        [
            *("tool_result", "function_response", "tool-return", "tool-result"),
            *("retry-prompt", "retry-feedback", "mcp_approval_response"),
        ],
        Block("result"),
    ),
    **dict.fromkeys(
        [
            *("reasoning", "reasoning_content", "thinking", "redacted_thinking"),
            *("reasoning_deadline", "thought_signature", "compaction", "fallback", "cache_point"),
            *("input_json_delta", "mcp_list_tools", "mcp_tool_listing", "additional_tools"),
            # Tools that the vendor runs as a part of replying.
            *("web_search_call", "file_search_call", "code_interpreter_call", "tool_search_call"),
            *("image_generation_call", "server_tool_use", "server_tool_call", "executable_code"),
            *("server_tool_call_chunk", "server_tool_result", "code_execution_result"),
            *("builtin-tool-call", "builtin-tool-return", "tool_search_output"),
        ],
        Block("aside"),
    ),
    **dict.fromkeys(
        [
            *("image", "image_url", "video", "file", "document", "container_upload"),
            *("inline_data", "file_data"),
        ],
        Block("media"),
    ),
}
"""By a block's type or, if it has none, by the first of these that is among its keys."""
BLOCKS_BY_SUFFIX = {"_call_output": Block("result"), "_tool_result": Block("aside")}
SPECIAL_BLOCKS: tuple[tuple[Marks, Block], ...] = (
    # pydantic-ai asks for a structured answer as a call.
    ({"part_kind": {"tool-call"}, "tool_name": {"final_result"}}, Block("text", ("args",))),
    # LangChain files a call by MCP among the vendor's own tools.
    ({"type": {"server_tool_call"}, "name": {"remote_mcp"}}, CALL),
)
UNTYPED_BLOCKS = frozenset(
    {"function_call", "executable_code", "tool_use", "reasoning_content", "citations_content"}
)
"""The keys that show a bare list of items without types to be blocks."""
EVERYDAY_TYPES = frozenset(
    {"function", "custom", "fallback", "compaction", "refusal", "audio", "speech"}
    | {kind for kind, block in BLOCKS.items() if block.holds == "media"}
)
"""Data has these types too, so a bare list with one of them is data."""
TEXT_BLOCK_KEYS = frozenset(
    {"type", "text", "annotations", "citations", "logprobs", "id", "index", "extras", "phase"}
    | {"cache_control", "parsed_output"}
)
"""With other keys, as in {"type": "text", "label": "Name"}, an item of a bare list is data."""
PASSING_KEYS = frozenset({"id", "call_id", "tool_call_id", "tool_use_id", "index", "status"})
"""What differs between two runs that do the same."""
