"""Code that several folders of plugins share. No plugin lives here."""
