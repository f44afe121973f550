# agentgateway answers a call that its authorization rules deny as if the tool did not exist.
# Its profile knows that answer from a backend's, and puts it in these words.
rules:
  - name: a tool that a gateway's policy may hide
    text: [policy hides]
    with: [unknown tool]
    category: unknown_tool
    owner: operator
    weight: 92
    hint: A policy may hide this tool, since the gateway answers a denied call in this way too. Check its authorization rules for this caller, and then the tool's name.
    examples: ["Unknown tool, or one that a policy hides"]
