"""Three-way matching: a bill's lines against what was ordered, received and billed before.

Every target's acceptor calls this, so a bill gets the same checks by whichever route it comes.
`ties` finds the orders, `allotting` shares the lines among them, and `findings` words the result.
"""
