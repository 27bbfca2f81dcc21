"""The spec, and the link that carries one."""
