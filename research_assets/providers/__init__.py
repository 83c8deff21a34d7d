"""All that touches the network. Every reply passes through the mission's evidence."""
