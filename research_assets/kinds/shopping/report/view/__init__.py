"""What a report says, in words and figures, before any format lays it out."""
