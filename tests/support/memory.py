"""The memory port over a dict, for adapters that are tested without a store."""


class DictMemory:
    def __init__(self):
        self.values = {}

    async def get(self, key):
        return self.values.get(key)

    async def put(self, key, value):
        self.values[key] = value

    async def swap(self, key, *, old, new):
        if self.values.get(key) != old:
            return False
        self.values.pop(key, None)
        if new is not None:
            self.values[key] = new
        return True
