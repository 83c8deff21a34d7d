"""What happens to a mission of any kind: creating, editing, planning, watching, comparing, replaying."""
