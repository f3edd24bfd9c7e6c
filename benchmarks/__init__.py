"""Speed, memory and agreement, measured beside peers. See docs/performance.md."""
