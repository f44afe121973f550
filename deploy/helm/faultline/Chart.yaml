apiVersion: v2
name: faultline
description: Why MCP tool calls fail, whether a retry can help, and who has to act.
type: application
version: 0.1.0
