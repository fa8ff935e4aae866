"""A model as a web page and a JavaScript package. `runtime/` here is the port of `kinecue.runtime`."""
