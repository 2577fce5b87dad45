"""A fleet at one moment, and the questions that several commands ask of it."""
