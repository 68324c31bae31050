"""One interface over the work tree, the git index and a commit: paths, content ids and bytes."""
