"""One bounded turn of a model that can read, ask and propose."""
