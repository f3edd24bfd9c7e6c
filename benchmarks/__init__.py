"""Speed, memory and agreement, measured beside peers. See docs/performance.md."""

import os

# OpenEvals would otherwise trace each call to a developer's own LangSmith account.
os.environ.update(LANGSMITH_TRACING="false", LANGSMITH_TRACING_V2="false")
