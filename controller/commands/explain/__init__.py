"""`moorage explain`: one binding's search, run again with nothing left out, and put into words."""
