"""The built-in plugins and the presets that list them."""
