"""The one layer that knows LangSmith: adapters, factories and the public evaluators."""
