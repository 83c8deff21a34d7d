"""The MCP server: tools in, small models out."""
