"""What happens to a mission as a whole: creating, editing, planning, watching, comparing, replaying."""
