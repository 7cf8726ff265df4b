darkforest_pytests(layout)
